import { dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Scenario } from '../../../events/scenario.ts';

const BRIEF =
  ' The request in structured form, for the scripted agents. Delete it if you change the request, a later message or the stages.';

/** Tells an editor where the JSON Schema is. This module runs from dist/. */
export function schemaLine(file: string): string {
  const schema = fileURLToPath(new URL('../../../../docs/scenario.schema.json', import.meta.url));
  return `# yaml-language-server: $schema=${relative(dirname(file), schema).replaceAll('\\', '/')}\n`;
}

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
  return schemaLine(file) + document.toString({ lineWidth: 120, flowCollectionPadding: false });
}
