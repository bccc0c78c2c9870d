import { existsSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import type { Carried } from '../../connectors/clients/carry-over.ts';
import { changedText, isSame, readSettings, type SettingsFile } from '../../connectors/clients/client-file.ts';
import { freeName, proxyNameIn } from '../../connectors/clients/proxy-entry.ts';
import type { Section } from '../../connectors/clients/sections.ts';
import { objectAt, valueAt } from '../../connectors/clients/syntax.ts';
import { type Config, configOf } from '../../connectors/config.ts';
import { type ClientRecord, configFile, connectorNames, holdsOurKeys } from '../../connectors/config-schema.ts';
import { writeOut } from '../files.ts';
import { usualConfig } from '../format-command.ts';

/** The proxy's file while set-up adds to it. Whatever it held before stays, unless the client's file has changed it. */
export class ProxyConfig {
  readonly file: string;
  readonly written: Config['written'];
  readonly #before?: SettingsFile;

  constructor(file: string) {
    this.file = file;
    this.#before = existsSync(file) ? readSettings(file) : undefined;
    const before = this.#before?.written;
    if (before && file !== usualConfig() && !holdsOurKeys(before))
      throw new InputError(`${file} is not a file of the proxy's, and is left as it is. Name another with --out.`);
    this.written = before ? structuredClone(configOf(file, before).written) : configFile.parse({});
  }

  /** What was set up from this section before, or a new record. */
  recordOf(section: Section): ClientRecord {
    const {
      source: { file },
      at,
      client,
    } = section;
    const { clients } = this.written;
    const known = clients.find((record) => record.file === file && isSame(record.at, at));
    if (known) return known;
    const record: ClientRecord = {
      id: freeName(
        client.id,
        clients.map(({ id }) => id),
      ),
      file,
      at: [...at],
      servers: {},
    };
    // A client that starts the proxy already, though none is on record, has been offered every connector.
    if (clients.length === 0 && proxyNameIn(section, this.file))
      for (const name of connectorNames(this.written)) record.servers[name] = name;
    clients.push(record);
    return record;
  }

  /** Clients that state a server in the same way share one connector. Another server of that name gets a new name. */
  add(record: ClientRecord, name: string, { entry, settings }: Carried, given: Record<string, unknown>): string {
    const { mcpServers, interlock } = this.written;
    const own = this.connectorOf(record, name) ?? this.#unclaimed(name, entry);
    const isShared = own !== undefined && this.#usersOf(own).length > 1;
    const same = [own, name].find((each) => each !== undefined && isSame(valueAt(mcpServers, [each]), entry));
    const connector = same ?? (isShared ? undefined : own) ?? freeName(name, connectorNames(this.written));
    mcpServers[connector] = entry;
    interlock[connector] = { ...settings, ...objectAt(interlock, own ?? connector), ...given };
    record.servers[name] = connector;
    return connector;
  }

  /** The same server may be in the file already with no client on record, as it is in a file written by hand. */
  #unclaimed(name: string, entry: Carried['entry']): string | undefined {
    const known = objectAt(this.written.mcpServers, name);
    const isSameServer = ['command', 'args', 'url'].every((key) => isSame(known[key], entry[key]));
    return isSameServer && this.#usersOf(name).length === 0 ? name : undefined;
  }

  connectorOf({ servers }: ClientRecord, name: string): string | undefined {
    return Object.hasOwn(servers, name) ? servers[name] : undefined;
  }

  /** Stops offering a server to this client. With `forget`, its entry and its settings go too. */
  withdraw(record: ClientRecord, name: string, forget = false): void {
    const connector = this.connectorOf(record, name);
    if (connector === undefined) return;
    const { mcpServers, interlock } = this.written;
    const isShared = this.#usersOf(connector).length > 1;
    if (isShared || forget) delete record.servers[name];
    if (isShared) return;
    if (forget) for (const map of [mcpServers, interlock]) delete map[connector];
    else if (mcpServers[connector]) mcpServers[connector].disabled = true;
  }

  #usersOf(connector: string): ClientRecord[] {
    return this.written.clients.filter(({ servers }) => Object.values(servers).includes(connector));
  }

  /** Only its owner can read it, since an entry may hold a secret. */
  async save(): Promise<void> {
    const { mcpServers, caldav, mail, interlock, clients } = this.written;
    const changes = [
      { path: ['clients'], value: clients },
      ...Object.entries({ interlock, caldav, mail, mcpServers }).flatMap(([key, map]) =>
        Object.entries(map)
          .map(([name, value]) => ({ path: [key, name], value }))
          .reverse(),
      ),
    ];
    const text = this.#before?.text.trim() ? this.#before.text : '{}\n';
    await writeOut(this.file, changedText({ file: this.file, text }, changes), 0o600);
  }
}
