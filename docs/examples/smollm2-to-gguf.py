"""Converts a SmolLM2 folder to GGUF: python smollm2-to-gguf.py FOLDER OUT.gguf"""
import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the bfloat16 of the weights)
from safetensors import safe_open

folder, out = Path(sys.argv[1]), sys.argv[2]
config = json.loads((folder / "config.json").read_bytes())
tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(out, "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocab = tokenizer["model"]["vocab"]
tokens = sorted(vocab, key=vocab.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
with safe_open(folder / "model.safetensors", "numpy") as weights:
    for name in weights.keys():
        tensor = weights.get_tensor(name)
        # llama.cpp rotates neighbouring pairs, where these weights pair the two halves of a head.
        count = heads if "q_proj" in name else kv_heads if "k_proj" in name else 0
        if count:
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = "float32" if tensor.ndim == 1 else "float16"
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor.astype(kind))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
