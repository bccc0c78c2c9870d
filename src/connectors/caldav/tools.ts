import { InputError } from '../../../events/errors.ts';
import type { Connector } from '../connector.ts';
import type { CaldavOptions } from './caldav.ts';

export function calendarConnector(_options: CaldavOptions, _password: string): Connector {
  throw new InputError('The CalDAV connector has no tools yet.');
}
