import { useState } from 'preact/hooks';
import { GLYPHS, marksOf } from '../../../charts/marks.ts';
import type { Frame, InstanceStep } from '../../../charts/trace.ts';
import { visible } from '../../../reports/text.ts';
import type { EpisodeView } from '../../library.ts';
import { holdingAt } from '../../span.ts';
import { useKeys } from '../keys.ts';
import { Drawing } from './drawing.tsx';
import { States } from './states.tsx';

/** `from` is the first event of the cursor's row. */
type MachinesProps = { view: EpisodeView; at: number; from: number };

export function Machines({ view, at, from }: MachinesProps) {
  const { illegal, states, frames } = view;
  return (
    <div class="machines">
      {illegal && at >= illegal.seq && (
        <p class="notice alarm">
          The machines stop at event {illegal.seq}: {visible(illegal.problem)}.
        </p>
      )}
      <States lines={holdingAt(states, at)} at={Math.min(at, frames.at(-1)?.seq ?? at)} />
      <Charts view={view} at={at} from={from} />
    </div>
  );
}

/** One chart: the one chosen, or else the one that refused or moved last. */
function Charts({ view: { charts, frames: all }, at, from }: MachinesProps) {
  const [pinned, pin] = useState<string>();
  const toggle = (machine: string) => pin(machine === pinned ? undefined : machine);
  useKeys((key) => {
    const chart = charts[Number(key) - 1];
    if (chart) toggle(chart.machine);
    return chart !== undefined;
  });

  const frames = all.filter(({ seq }) => seq <= at);
  // A refusal stays marked to the end of its call.
  const refusal = frames.findLast(({ seq, refused }) => refused && seq >= from);
  const moved = latest(frames, ({ transitions, detail }) => transitions.length > 0 || detail !== undefined);
  const followed = pinned ?? refusal?.refused?.machine ?? moved?.step.machine;
  const chart = charts.find(({ machine }) => machine === followed) ?? charts[0];
  if (!chart) return null;

  const isRefused = refusal?.refused?.machine === chart.machine;
  const upTo = isRefused ? frames.filter(({ seq }) => seq <= refusal.seq) : frames;
  const instance = latest(upTo, ({ machine }) => machine === chart.machine)?.step.instance;
  const marks = marksOf(upTo, chart.machine, instance);
  const lastMove = latest(
    frames,
    (step) => step.machine === chart.machine && step.instance === instance && step.transitions.length > 0,
  );
  return (
    <section class="charts" aria-label="Charts">
      <div class="tabs">
        {charts.map(({ machine }) => (
          <button key={machine} type="button" aria-pressed={machine === chart.machine} onClick={() => toggle(machine)}>
            {visible(machine)}
          </button>
        ))}
      </div>
      <p class={isRefused ? 'caption failed' : 'caption soft'}>
        {isRefused && `${GLYPHS.refused} `}
        {instance && <b>{visible(instance)}. </b>}
        {visible(marks.caption)}
        {!isRefused && lastMove && ` Last transition: ${eventNameOf(lastMove.step)}, at event ${lastMove.seq}.`}
        {pinned && <span class="soft"> Pinned: choose it again to follow the cursor.</span>}
      </p>
      <Drawing key={chart.id} id={chart.id} marks={marks} />
    </section>
  );
}

function latest(frames: readonly Frame[], fits: (step: InstanceStep) => boolean) {
  const frame = frames.findLast(({ steps }) => steps.some(fits));
  const step = frame?.steps.findLast(fits);
  return frame && step && { seq: frame.seq, step };
}

/** A transition's id ends with its event and its place among that event's transitions. */
const eventNameOf = ({ transitions: [id] }: InstanceStep) => id?.split(':').at(-2);
