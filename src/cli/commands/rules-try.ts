import colors from 'picocolors';
import { groupBy } from '../../../events/group.ts';
import type { UserRule } from '../../../events/rule-set.ts';
import { clip } from '../../../events/text.ts';
import { utc } from '../../../events/time.ts';
import { reasonText } from '../../reports/referral.ts';
import { overrulesPerson, type TriedWrite, tryRules } from '../../rules/history/try.ts';
import { readRules } from '../../rules/read.ts';
import { EXIT } from '../exit.ts';
import { counted, number, print, printJson, visible } from '../output.ts';
import { erasedLines, loadHistory } from '../rule-history.ts';
import type { CommonOptions } from '../store.ts';

const MOST_LISTED = 10;

/** Each write is in the first section that fits it. */
const SECTIONS: [title: string, fits: (write: TriedWrite) => boolean][] = [
  ['A person rejected these, and the rules would allow them', overrulesPerson],
  ['Denied', ({ would }) => would === 'denied'],
  ['Allowed', ({ would }) => would === 'allowed'],
  ['Asked', ({ would }) => would === 'asked'],
];

const WAS: Record<TriedWrite['was'], string> = {
  granted: 'a person granted it',
  rejected: 'a person rejected it',
  allowed: 'a rule allowed it',
  denied: 'a rule denied it',
  undecided: 'nobody decided it',
  free: 'it needed no approval',
};

export default async function tryCommand(
  file: string,
  run: string | undefined,
  options: CommonOptions,
): Promise<number> {
  const { set } = await readRules(file);
  const history = await loadHistory(run, options);
  const tried = tryRules(set, history);
  const grouped = groupBy(tried, (write) => SECTIONS.find(([, fits]) => fits(write))?.[0] ?? '');
  const count = (would: TriedWrite['would']) => tried.filter((write) => write.would === would).length;
  const totals = { allowed: count('allowed'), asked: count('asked'), denied: count('denied'), free: count('free') };
  const rejectedButAllowed = tried.filter(overrulesPerson).length;

  if (options.json) {
    const writes = [...SECTIONS.map(([title]) => title), ''].flatMap((title) => grouped.get(title) ?? []);
    printJson({
      totals: { ...totals, rejectedButAllowed },
      erased: history.erased,
      writes: writes.map(({ before: _, at, ...write }) => ({ ...write, at: utc(at) })),
    });
  } else if (tried.length === 0) {
    print(
      ...erasedLines(history),
      run === undefined
        ? 'Live work has no write to try these rules on. Name a run, or a --store.'
        : 'It has no write to try these rules on.',
    );
  } else {
    const sections = SECTIONS.flatMap(([title], index) => {
      const writes = grouped.get(title);
      if (!writes) return [];
      const besides = title === 'Allowed' && rejectedButAllowed > 0 ? ', besides those' : '';
      const heading = colors.bold(`${title}${besides}: ${number(writes.length)}`);
      return index === 0 ? [colors.red(heading), ...writes.flatMap(writeLines), ''] : [heading, ...newest(writes), ''];
    });
    const free =
      totals.free > 0 ? ` Besides those, ${counted(totals.free, 'write')} would still need no approval.` : '';
    print(
      ...sections,
      ...unusedLines(set.rules, tried),
      `Of ${counted(tried.length - totals.free, 'write')}, these rules would have allowed ${number(totals.allowed)}, asked about ${number(totals.asked)} and denied ${number(totals.denied)}.${free}`,
      ...(rejectedButAllowed > 0
        ? [colors.red(`They would allow ${number(rejectedButAllowed)} that a person rejected.`)]
        : []),
      ...erasedLines(history),
      'Nothing was changed.',
    );
  }
  return rejectedButAllowed > 0 ? EXIT.failed : EXIT.ok;
}

function newest(writes: TriedWrite[]): string[] {
  const earlier = writes.length - MOST_LISTED;
  const note = earlier > 0 ? [colors.dim(`  … ${number(earlier)} before these; --json has them all`)] : [];
  return [...note, ...writes.slice(-MOST_LISTED).flatMap(writeLines)];
}

function writeLines(write: TriedWrite): string[] {
  const { tool, args, stream, seq, at, was, by, reason, dryRun } = write;
  const then =
    by === undefined ? WAS[was] : `${by} rejected it${reason ? `: ${JSON.stringify(clip(reason, 200))}` : ''}`;
  return [
    visible(`  ${tool} ${clip(JSON.stringify(args), 200)}`),
    visible(`    ${whyText(write)}`),
    colors.dim(visible(`    ${utc(at)}, ${stream} event ${seq}${dryRun ? ', dry run' : ''}; ${then}`)),
  ];
}

function whyText(write: TriedWrite): string {
  const named = ({ name }: { name: string }) => `the rule ${JSON.stringify(name)}`;
  if ('rule' in write) return `${write.would} by ${named({ name: write.rule })}`;
  const reasons = 'referral' in write ? write.referral?.reasons : undefined;
  return (reasons ?? [{ why: 'no_rule' }]).map((reason) => reasonText(reason, named)).join('; ');
}

/** A rule that decides nothing may name the wrong tool. */
function unusedLines(rules: UserRule[], tried: TriedWrite[]): string[] {
  const used = new Set(
    tried.flatMap((write) => {
      if ('rule' in write) return write.rule;
      const reasons = 'referral' in write ? (write.referral?.reasons ?? []) : [];
      return reasons.flatMap(({ why, rule }) => (why === 'asks' && rule ? rule.name : []));
    }),
  );
  const unused = rules.map(({ name }) => name).filter((name) => !used.has(name));
  return unused.length > 0 ? [visible(`These rules would have decided nothing: ${unused.join(', ')}.`)] : [];
}
