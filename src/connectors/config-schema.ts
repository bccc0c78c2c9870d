import { z } from 'zod';
import { noticeTarget } from './notices.ts';
import { hasVariable } from './variables.ts';

const texts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String)).default({});
const url = z
  .string()
  .refine(
    (text) => hasVariable(text) || z.url({ protocol: /^https?$/ }).safeParse(text).success,
    'expected an http:// or https:// address',
  )
  .optional();

/** An entry of `mcpServers`, as MCP clients write it. Keys that we do not use are dropped. */
export const server = z
  .object({
    command: z.string().min(1).optional(),
    args: z.array(z.string()).default([]),
    env: texts,
    envFile: z.string().optional(),
    cwd: z.string().nullish(),
    url,
    serverUrl: url,
    httpUrl: url,
    headers: texts,
    type: z.string().optional(),
    includeTools: z.array(z.string()).optional(),
    excludeTools: z.array(z.string()).optional(),
  })
  .transform(({ serverUrl, httpUrl, ...entry }) => ({ ...entry, url: entry.url ?? serverUrl ?? httpUrl }))
  .refine(({ command, url }) => !command !== !url, 'expected either a "command" or a "url"');
export type McpServerConfig = z.infer<typeof server> & { cwd: string };

/** A tool that the entry leaves out is treated as if the server did not have it. `write_*` excludes by prefix. */
export const offersTool = ({ includeTools, excludeTools }: McpServerConfig, name: string): boolean =>
  includeTools?.includes(name) !== false &&
  !excludeTools?.some((each) => (each.endsWith('*') ? name.startsWith(each.slice(0, -1)) : each === name));

const names = z.array(z.string().min(1)).default([]);
const errors = z.array(z.union([z.string().trim().min(1), z.int()], 'expected words or an error code')).default([]);
const seconds = (max: number, byDefault: number) => z.number().positive().max(max).default(byDefault);

/** Refuses an unknown key, and names the known ones. */
const strictSettings = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `there is no setting "${issue.keys[0]}". There are: ${Object.keys(shape).join(', ')}`
        : undefined,
  });

/** The read that shows what a write replaces. `args` gives, for each argument of the read, a field of the write. */
const pairing = strictSettings({
  read: z.string().min(1),
  args: z.record(z.string(), z.string().min(1)).default({}),
  /** The field of the write that replaces the whole of what the read shows. */
  replacedBy: z.string().min(1).optional(),
});
export type Pairing = z.infer<typeof pairing>;

export const toolSettings = strictSettings({
  preview: z.preprocess((given) => (given === false ? null : given), pairing.nullish()),
  /** Lets the tool be listed under `reads` although its server says that it writes. */
  onlyReads: z.boolean().optional(),
  resource: z.string().min(1).optional(),
  range: z.tuple([z.string(), z.string()]).optional(),
  instants: names,
  addresses: names,
  freeform: names,
  stale: errors,
  notApplied: errors,
  examples: z.array(z.record(z.string(), z.unknown())).min(1).optional(),
});
export type ServerToolSettings = z.infer<typeof toolSettings>;

export const MOST_WAIT_SECONDS = 86_400;

/** MCP clients wait for 60 seconds. By default, a start and then a write or a wait for a person take less than that. */
const times = {
  ttlSeconds: seconds(366 * 86_400, 900),
  timeoutSeconds: seconds(3600, 45),
  startSeconds: seconds(600, 10),
  waitSeconds: z.number().nonnegative().max(MOST_WAIT_SECONDS).default(45),
  /** The person who answers the client's forms. Without a name, nobody is asked in the chat. */
  approveInChat: z.string('expected the name of the person who decides in the chat').trim().min(1).max(200).optional(),
};
const common = { ...times, notify: noticeTarget.optional() };
export const timeSettings = strictSettings(common);
export type TimeSettings = z.infer<typeof timeSettings>;

export const serverSettings = strictSettings({
  ...common,
  reads: names,
  /** Tools that the user has declined as reads, so that set-up does not ask about them again. */
  writes: names,
  stale: errors,
  notApplied: errors,
  tools: z.record(z.string(), toolSettings).default({}),
});
export type ServerSettings = z.infer<typeof serverSettings>;

/** Where set-up found a client's servers. `servers` gives each one's connector, by the client's name for it. */
const clientRecord = z.object({
  id: z.string(),
  file: z.string(),
  at: z.array(z.string()),
  servers: z.record(z.string(), z.string()),
});
export type ClientRecord = z.infer<typeof clientRecord>;

/** The maps of the file whose entries are Interlock's own connectors. */
export const OWN_SECTIONS = ['caldav', 'mail'] as const;

const map = z.record(z.string(), z.looseObject({}, 'expected an object'), 'expected a map of names').default({});
export const configFile = z.looseObject(
  { mcpServers: map, caldav: map, mail: map, interlock: map, clients: z.array(clientRecord).default([]) },
  'expected an object',
);

export const connectorNames = (written: z.infer<typeof configFile>): string[] =>
  [written.mcpServers, ...OWN_SECTIONS.map((section) => written[section])].flatMap(Object.keys);

export const holdsOurKeys = (written: Record<string, unknown>): boolean =>
  ['interlock', ...OWN_SECTIONS].some((key) => written[key]);
