// The built-in world, with one more tool and one more check.
import { assistant, defineWorld } from 'agent-interlock';
import { z } from 'zod';

export default defineWorld({
  ...assistant,
  name: 'with-notes',
  state: assistant.state.extend({ notes: z.array(z.string()).default(['Dana prefers mornings.']) }),
  tools: [
    ...assistant.tools,
    {
      name: 'notes_list',
      description: "List the user's notes.",
      input: z.strictObject({}),
      reads: () => ({ resource: 'notes' }),
      run: (_, { state }) => ({ notes: state.notes }),
    },
  ],
  grade: ({ answer }) => (answer.length > 600 ? 'The answer is over 600 characters long.' : undefined),
});
