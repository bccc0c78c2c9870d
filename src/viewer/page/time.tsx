const FORMATS = {
  full: { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric', hour: '2-digit', minute: '2-digit' },
  precise: { dateStyle: 'medium', timeStyle: 'medium' },
  short: { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' },
  day: { weekday: 'long', day: 'numeric', month: 'long', year: 'numeric' },
  clock: { hour: '2-digit', minute: '2-digit' },
  zoned: { hour: '2-digit', minute: '2-digit', timeZoneName: 'short' },
  dated: { dateStyle: 'medium', timeStyle: 'short' },
  seconds: { hour: '2-digit', minute: '2-digit', second: '2-digit' },
  exact: { dateStyle: 'full', timeStyle: 'long' },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

/** `at` is in milliseconds since 1970, or ISO 8601. Without `zone`, it is shown in the reader's own. */
type TimeProps = { at: number | string; format?: keyof typeof FORMATS; zone?: string };

export const READERS_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const formatters = new Map<string, Intl.DateTimeFormat>();

/** The page is in English, so its dates are too. Making a formatter is slow, so each is kept. */
export function timeText({ at, format = 'full', zone }: TimeProps): string {
  const name = `${format} ${zone}`;
  const formatter = formatters.get(name) ?? new Intl.DateTimeFormat('en-GB', { ...FORMATS[format], timeZone: zone });
  formatters.set(name, formatter);
  return formatter.format(new Date(at));
}

/** A time, with its seconds and zone in the tooltip. */
export const Time = (time: TimeProps) => (
  <time dateTime={new Date(time.at).toISOString()} title={timeText({ ...time, format: 'exact' })}>
    {timeText(time)}
  </time>
);
