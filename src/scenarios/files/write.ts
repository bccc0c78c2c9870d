import type { Scenario } from '../../../events/scenario.ts';
import { schemaLine } from '../../files/docs.ts';

const BRIEF =
  ' The request in structured form, for the scripted agents. Delete it if you change the request, a later message or the stages.';

/** The text of a file that loads as this same scenario: JSON if its name says so, and otherwise YAML. */
export async function scenarioText(scenario: Scenario, file: string): Promise<string> {
  if (/\.json$/i.test(file)) return `${JSON.stringify(scenario, null, 2)}\n`;
  const { Document, isScalar, visit } = await import('yaml');
  const document = new Document(scenario, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
    Pair(_, { key }, path) {
      if (path.length === 2 && isScalar(key) && key.value === 'brief') key.commentBefore = BRIEF;
    },
  });
  return schemaLine(file, 'scenario') + document.toString({ lineWidth: 120, flowCollectionPadding: false });
}
