import colors from 'picocolors';
import { assistant } from '../../assistant/world.ts';
import { type Examination, examine } from '../../doctor/examine.ts';
import { agentText, settingsText } from '../../reports/results.ts';
import { type AgentOptions, modelOptionsOf } from '../agent.ts';
import { neededTokens } from '../context-need.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, visible } from '../output.ts';

const MARKS = { passed: colors.green('✓'), failed: colors.red('✗'), unknown: colors.yellow('?') };

const VERDICTS = {
  [EXIT.ok]: 'Nothing was found that would make a test unfair.',
  [EXIT.failed]: 'Mend what failed, and run "interlock doctor" again.',
  [EXIT.unjudged]: 'No call made the round trip in time, so it is open whether a test would be fair.',
};

export default async function doctor(options: AgentOptions & { json?: boolean }): Promise<number> {
  const needed = await neededTokens(assistant);
  const servers = await Promise.all(
    (options.baseUrl ?? [undefined]).map((url) =>
      examine({ ...modelOptionsOf(options), baseUrls: url === undefined ? undefined : [url] }, needed),
    ),
  );
  const checks = servers.flatMap((server) => server.checks);
  const open = checks.some(({ name, status }) => name === 'calls' && status === 'unknown');
  const code = checks.some(({ status }) => status === 'failed') ? EXIT.failed : open ? EXIT.unjudged : EXIT.ok;
  if (options.json) printJson({ ok: code === EXIT.ok, servers });
  else print(...servers.flatMap(linesOf), VERDICTS[code]);
  return code;
}

const linesOf = ({ agent, checks }: Examination) => [
  ...(agent?.settings
    ? [`${agentText(agent)} at ${visible(agent.settings.baseUrls.join())} (${settingsText(agent.settings)})`]
    : []),
  ...checks.map(({ name, status, message }) => `${MARKS[status]} ${name.padEnd(10)}  ${visible(message)}`),
  '',
];
