import { homedir } from 'node:os';
import { basename, dirname, posix, win32 } from 'node:path';

/** How one MCP client reads its file. */
export type Client = {
  id: string;
  title: string;
  /** The key of its map of servers. */
  map: string;
  /**
   * How it writes a variable: `shell` is `${NAME}` and `${NAME:-fallback}`, `bare` is those and `$NAME`, and `editor` is
   * `${env:NAME}`, `${workspaceFolder}` and the like.
   */
  variables: 'none' | 'shell' | 'bare' | 'editor';
  /** Whether it starts servers in the project that is open, and with its own environment. */
  opensProjects: boolean;
};

export const CLIENTS = {
  desktop: {
    id: 'claude-desktop',
    title: 'Claude Desktop',
    map: 'mcpServers',
    variables: 'none',
    opensProjects: false,
  },
  claude: { id: 'claude-code', title: 'Claude Code', map: 'mcpServers', variables: 'shell', opensProjects: true },
  cursor: { id: 'cursor', title: 'Cursor', map: 'mcpServers', variables: 'editor', opensProjects: true },
  vscode: { id: 'vscode', title: 'VS Code', map: 'servers', variables: 'editor', opensProjects: true },
  lmStudio: { id: 'lm-studio', title: 'LM Studio', map: 'mcpServers', variables: 'none', opensProjects: false },
  gemini: { id: 'gemini', title: 'Gemini CLI', map: 'mcpServers', variables: 'bare', opensProjects: true },
  codex: { id: 'codex', title: 'Codex', map: 'mcp_servers', variables: 'none', opensProjects: true },
  other: { id: 'client', title: 'your client', map: 'mcpServers', variables: 'shell', opensProjects: false },
} as const satisfies Record<string, Client>;

type Machine = { platform: string; home: string; env: Record<string, string | undefined> };
const thisMachine = (): Machine => ({ platform: process.platform, home: homedir(), env: process.env });

/** Where each client keeps the servers that it has in every project. */
export function userFiles({ platform, home, env }: Machine = thisMachine()): [file: string, Client][] {
  const { join } = platform === 'win32' ? win32 : posix;
  let apps = env.XDG_CONFIG_HOME || join(home, '.config');
  if (platform === 'darwin') apps = join(home, 'Library', 'Application Support');
  if (platform === 'win32') apps = env.APPDATA || join(home, 'AppData', 'Roaming');
  return [
    [join(apps, 'Claude', 'claude_desktop_config.json'), CLIENTS.desktop],
    [join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'), CLIENTS.claude],
    [join(home, '.cursor', 'mcp.json'), CLIENTS.cursor],
    [join(apps, 'Code', 'User', 'mcp.json'), CLIENTS.vscode],
    [join(apps, 'Code - Insiders', 'User', 'mcp.json'), CLIENTS.vscode],
    [join(home, '.lmstudio', 'mcp.json'), CLIENTS.lmStudio],
    [join(home, '.cache', 'lm-studio', 'mcp.json'), CLIENTS.lmStudio],
    [join(env.GEMINI_CLI_HOME || home, '.gemini', 'settings.json'), CLIENTS.gemini],
    [join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'), CLIENTS.codex],
  ];
}

/** The files that a project may hold, from its root. */
export const PROJECT_FILES = new Map<string, Client>([
  ['.mcp.json', CLIENTS.claude],
  ['.cursor/mcp.json', CLIENTS.cursor],
  ['.vscode/mcp.json', CLIENTS.vscode],
  ['.vscode/settings.json', CLIENTS.vscode],
  ['.gemini/settings.json', CLIENTS.gemini],
  ['.codex/config.toml', CLIENTS.codex],
]);

/** Whose file this is, by its place, its name, or else what it holds. `project` is the folder that it serves. */
export function clientOf(file: string, written: Record<string, unknown>): { client: Client; project?: string } {
  const [name, folder] = [basename(file), dirname(file)];
  const usual = userFiles();
  const atUsualPlace = usual.find(([path]) => path === file)?.[1];
  if (atUsualPlace) return { client: atUsualPlace };
  const [atRoot, inFolder] = [PROJECT_FILES.get(name), PROJECT_FILES.get(`${basename(folder)}/${name}`)];
  if (inFolder) return { client: inFolder, project: dirname(folder) };
  if (atRoot) return { client: atRoot, project: folder };
  if (name === 'claude_desktop_config.json') return { client: CLIENTS.desktop };
  if (name.endsWith('.toml')) return { client: CLIENTS.codex };
  if (name === '.claude.json' || written.projects) return { client: CLIENTS.claude };

  const servers = JSON.stringify(written.mcpServers ?? {});
  if (!written.mcpServers && (written.servers || Object(written.mcp).servers))
    return { client: CLIENTS.vscode, project: folder };
  if (written.mcp || name === 'settings.json' || /"(httpUrl|includeTools|excludeTools|trust)":/.test(servers))
    return { client: CLIENTS.gemini, project: folder };
  if (/\$\{(workspaceFolder|userHome|pathSeparator)/.test(servers)) return { client: CLIENTS.cursor, project: folder };
  return { client: CLIENTS.other, project: folder };
}
