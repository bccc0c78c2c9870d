// LangGraph on a SQLite file, with delta messages (its fastest and smallest way) and its default synchronous=NORMAL.
import { AIMessage, HumanMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { Command, END, interrupt, MessagesDeltaValue, START, StateGraph, StateSchema } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { FINAL, PROMPT, toolSpecs } from './workload.js';

const tools = toolSpecs.map((t) =>
  tool(
    (args) => (t.kind === 'approved write' && !interrupt({ tool: t.name, args }).approved ? 'denied' : t.run(args)),
    {
      name: t.name,
      description: t.description,
      schema: t.schema,
    },
  ),
);

export function create(script, file) {
  const model = ({ messages }) => {
    const done = messages.length >> 1;
    const call = script(done);
    return { messages: [new AIMessage(call ? { content: '', tool_calls: [{ id: `call_${done}`, ...call }] } : FINAL)] };
  };
  const saver = SqliteSaver.fromConnString(file);
  const graph = new StateGraph(new StateSchema({ messages: MessagesDeltaValue }))
    .addNode('model', model)
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition, ['tools', END])
    .addEdge('tools', 'model')
    .compile({ checkpointer: saver });
  const run = async (input, thread) => {
    const { messages } = await graph.invoke(input, { configurable: { thread_id: thread }, recursionLimit: 5000 });
    return { thread, text: messages.at(-1).content };
  };
  let threads = 0;
  return {
    start: () => run({ messages: [new HumanMessage(PROMPT)] }, `t${threads++}`),
    approveAndResume: ({ thread }) => run(new Command({ resume: { approved: true } }), thread),
    reopen: async (thread) => (await graph.getState({ configurable: { thread_id: thread } })).values.messages.length,
    close: () => saver.db.close(),
  };
}
