// Vercel AI SDK, in memory. Its messages pass through JSON at the pause.
import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { FINAL, PROMPT, toolSpecs } from './workload.js';

const tools = Object.fromEntries(
  toolSpecs.map((t) => [t.name, tool({ description: t.description, inputSchema: t.schema, execute: t.run })]),
);

export function create(script) {
  const model = new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      model.doGenerateCalls.length = 0; // the mock would otherwise keep every prompt
      const done = prompt.length >> 1;
      const call = script(done);
      const part = call
        ? { type: 'tool-call', toolCallId: `call_${done}`, toolName: call.name, input: JSON.stringify(call.args) }
        : { type: 'text', text: FINAL };
      const usage = { inputTokens: { total: 0 }, outputTokens: { total: 0 } };
      return { usage, warnings: [], finishReason: { unified: call ? 'tool-calls' : 'stop' }, content: [part] };
    },
  });
  const run = async (messages) => {
    const result = await generateText({
      model,
      tools,
      messages,
      stopWhen: stepCountIs(5000),
      toolApproval: { create_event: 'user-approval' },
    });
    return { text: result.text, saved: JSON.stringify([...messages, ...result.responseMessages]) };
  };
  return {
    start: () => run([{ role: 'user', content: PROMPT }]),
    approveAndResume({ saved }) {
      const messages = JSON.parse(saved);
      const { approvalId } = messages.at(-1).content.find((part) => part.type === 'tool-approval-request');
      return run([
        ...messages,
        { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved: true }] },
      ]);
    },
  };
}
