/** Each step takes a scenario of one version to the next, starting at version 1. A new shape of scenario adds a step. */
const STEPS: ((scenario: Record<string, unknown>) => Record<string, unknown>)[] = [];

/** The version of the shape in scenario.ts. It is stored beside each scenario, and changes apart from the format. */
export const SCENARIO_VERSION = STEPS.length + 1;

export const upcastScenario = (scenario: Record<string, unknown>, version: number): Record<string, unknown> =>
  STEPS.slice(version - 1).reduce((older, step) => step(older), scenario);
