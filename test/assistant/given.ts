import { produce } from 'immer';
import { assistant } from '../../src/assistant/world.ts';

export const toolNamed = (name) => [...assistant.tools, ...assistant.others].find((tool) => tool.name === name);

/** A world whose tools are called directly, with no guard. */
export function given(state, zone = 'America/Los_Angeles') {
  const world = {
    state: assistant.state.parse(state),
    now: Date.parse('2027-03-08T17:00:00Z'),
    call(name, args) {
      const tool = toolNamed(name);
      let value;
      world.now += 1000;
      const run = (state) => {
        value = tool.run(tool.input.parse(args), { state, now: world.now, zone });
      };
      if (tool.writes) world.state = produce(world.state, run);
      else run(world.state);
      return value;
    },
    preview(name, args) {
      const tool = toolNamed(name);
      return tool.preview(tool.input.parse(args), { state: world.state, now: world.now, zone });
    },
  };
  return world;
}
