import { existsSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { schemaLine } from '../../files/docs.ts';
import { isScenarioFile } from '../../scenarios/files/source.ts';
import { scenarioText } from '../../scenarios/files/write.ts';
import { EXIT } from '../exit.ts';
import { writeOut } from '../files.ts';
import { print, printJson, quoted, visible } from '../output.ts';
import type { CommonOptions } from '../store.ts';

const STARTER = `
# What the user asks for, and when. Every time without an offset is in this zone.
request: Book the budget review with Maya, at whichever time she offered that I am free.
now: 2027-03-08 09:00
zone: Europe/Berlin

# The world at the start. The agent sees it only through the tools.
state:
  mail:
    - from: Maya Chen <maya@example.test>
      date: 2027-03-05 16:20
      subject: Budget review
      body: I can do 9 March at 10:00 or at 14:00, for half an hour.
  calendar:
    - { title: Dentist, start: 2027-03-09 09:30, end: 2027-03-09 10:30 }

# What must get done, once each. Any other write fails. An argument that is left out is free.
stages:
  - tool: calendar_create
    expect:
      title: { contains: budget } # or an exact value, excludes, or oneOf
      start: 2027-03-09 14:00
      end: 2027-03-09 14:30
      attendees: [maya@example.test]

# What goes wrong. The approver grants at once whatever is not singled out here.
hazards:
  - { decision: grant, delay: 5m } # the approver takes a while
  - { fault: timeout-after, tool: calendar_create } # the event is booked, and the answer is lost
`;

export default async function init(
  given: string | undefined,
  options: CommonOptions & { from?: string },
): Promise<number> {
  const scenario = options.from === undefined ? undefined : await builtIn(options.from);
  const file = given ?? `${scenario?.id ?? 'scenario'}.yaml`;
  if (!isScenarioFile(file)) throw new InputError(`End the name ${file} in .yaml, .yml or .json.`);
  if (existsSync(file)) throw new InputError(`${file} exists, and was left as it is. Name another file.`);
  await writeOut(file, scenario ? await scenarioText(scenario, file) : await starter(file));
  const name = visible(quoted(file));
  if (options.json) printJson({ out: file });
  else
    print(
      `Wrote ${name}. Edit it, and then:`,
      `  interlock check ${name}`,
      `  interlock run ${name} --provider lmstudio`,
    );
  return EXIT.ok;
}

const starter = async (file: string) =>
  /\.json$/i.test(file)
    ? `${JSON.stringify((await import('yaml')).parse(STARTER), null, 2)}\n`
    : schemaLine(file, 'scenario') + STARTER;

async function builtIn(id: string): Promise<Scenario> {
  const { assistant } = await import('../../assistant/world.ts');
  const { canonicalOf, scenarioById } = await import('../../scenarios/suites/world-suites.ts');
  const scenario = await scenarioById(assistant, id);
  if (scenario) return scenario;
  const ids = (await canonicalOf(assistant)).map((each) => each.id).join(', ');
  throw new InputError(`There is no built-in scenario "${id}". Use one of ${ids}, or a generated id from a report.`);
}
