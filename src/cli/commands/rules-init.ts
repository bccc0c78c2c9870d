import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { InputError } from '../../../events/errors.ts';
import { inDocs, schemaLine } from '../../files/docs.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { print, printJson, quoted, visible } from '../output.ts';
import type { CommonOptions } from '../store.ts';

const PLACEHOLDER = 'example.test';

export default async function init(
  given: string | undefined,
  options: CommonOptions & { domain?: string },
): Promise<number> {
  const file = given ?? 'rules.yaml';
  const domain = (options.domain ?? PLACEHOLDER).replace(/^.*@/, '').toLowerCase();
  if (!/^[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)+$/u.test(domain))
    throw new InputError(`"${domain}" is not a domain. Give the part of your address after the @, such as corp.com.`);
  if (!/\.ya?ml$/i.test(file)) throw new InputError(`End the name ${file} in .yaml or .yml.`);
  if (existsSync(file)) throw new InputError(`${file} exists, and was left as it is. Name another file.`);

  const starter = await readFile(inDocs('examples/rules.yaml'), 'utf8');
  await writeOut(file, schemaLine(file, 'rules') + starter.replaceAll(PLACEHOLDER, domain));
  const name = visible(quoted(file));
  const edit = options.domain === undefined ? `Put your domain in place of ${PLACEHOLDER}` : 'Read it';
  if (options.json) printJson({ out: file });
  else print(`Wrote ${name}. ${edit}, and then:`, `  interlock rules check ${name}`, `  interlock rules set ${name}`);
  return EXIT.ok;
}
