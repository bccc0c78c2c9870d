import type { FormatCommand } from '../../connectors/mcp/advice.ts';
import type { GuardedConnector } from '../../connectors/mcp/guarded-connector.ts';
import type { CommonOptions } from '../store.ts';

export type ConnectorOptions = CommonOptions & {
  config?: string;
  by?: string;
  tools?: string;
  for?: number;
  yes?: boolean;
  add?: boolean;
};

/** One connector, and what a `connector` command was given for it. `id` is an approval's, for `reopen`. */
export type Invocation = {
  guarded: GuardedConnector;
  options: ConnectorOptions;
  formatCommand: FormatCommand;
  id: string;
};

/** The names in `--tools a,b`. */
export const toolsOf = ({ tools = '' }: { tools?: string }): string[] =>
  tools.split(',').flatMap((tool) => tool.trim() || []);
