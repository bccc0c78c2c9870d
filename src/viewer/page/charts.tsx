import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { classesOf, GLYPHS, type Marks, marksOf } from '../../charts/marks.ts';
import type { Frame, InstanceStep } from '../../charts/trace.ts';
import { visible } from '../../reports/text.ts';
import type { EpisodeView } from '../library.ts';
import { useDocument } from './documents.ts';
import { useKeys } from './keys.ts';
import { Wait } from './parts.tsx';

/** Every machine's state in a line, and one chart: the one chosen, or else the one that refused or moved last. */
export function Charts({
  view: { charts, frames: all, illegal },
  at,
  from,
}: {
  view: EpisodeView;
  at: number;
  from: number;
}) {
  const [pinned, pin] = useState<string>();
  const toggle = (machine: string) => pin(machine === pinned ? undefined : machine);
  useKeys((key) => {
    const chart = charts[Number(key) - 1];
    if (chart) toggle(chart.machine);
    return chart !== undefined;
  });

  const frames = all.slice(0, at);
  // A refusal stays marked to the end of its call.
  const refusal = frames.slice(from - 1).findLast(({ refused }) => refused);
  const moved = frames.findLast(({ steps }) => steps.length > 0)?.steps.at(-1);
  const chart =
    charts.find(({ machine }) => machine === (pinned ?? refusal?.refused?.machine ?? moved?.machine)) ?? charts[0];
  if (!chart) return null;
  const upTo = refusal?.refused?.machine === chart.machine ? frames.slice(0, refusal.seq) : frames;
  const marks = marksOf(upTo, chart.machine, latest(upTo, chart.machine)?.instance);
  return (
    <section class="column" aria-label="Charts">
      <div class="machines">
        {charts
          .filter(({ rule }) => rule === undefined)
          .map(({ machine }) => (
            <button
              key={machine}
              type="button"
              aria-pressed={machine === chart.machine}
              onClick={() => toggle(machine)}
            >
              <MachineState machine={machine} frames={frames} refused={refusal?.refused?.machine === machine} />
            </button>
          ))}
      </div>
      <div class="rules">
        {charts.map(
          ({ machine, rule }) =>
            rule !== undefined && (
              <button
                key={machine}
                type="button"
                aria-pressed={machine === chart.machine}
                onClick={() => toggle(machine)}
              >
                rule {visible(rule)}: <b>{visible(latest(frames, machine)?.detail ?? 'not in force')}</b>
              </button>
            ),
        )}
      </div>
      <p class={upTo === frames ? 'caption soft' : 'caption failed'}>
        {upTo !== frames && `${GLYPHS.refused} `}
        {illegal && at > all.length ? illegal : visible(marks.caption)}
        {upTo === frames && lastMove(frames, chart.machine)}
        {pinned && <span class="soft"> Pinned: choose it again to follow the cursor.</span>}
      </p>
      <Drawing key={chart.id} id={chart.id} marks={marks} />
    </section>
  );
}

function latest(frames: readonly Frame[], machine: string) {
  const own = (step: { machine: string }) => step.machine === machine;
  return frames.findLast(({ steps }) => steps.some(own))?.steps.findLast(own);
}

const entered = ({ from, states }: InstanceStep) => states.filter((state) => !from.includes(state));

function lastMove(frames: readonly Frame[], machine: string): string {
  const { instance } = latest(frames, machine) ?? {};
  const own = (step: InstanceStep) =>
    step.machine === machine && step.instance === instance && step.transitions.length > 0;
  const frame = frames.findLast(({ steps }) => steps.some(own));
  const event = frame?.steps.findLast(own)?.transitions[0]?.split(':').at(-2);
  return frame ? ` Last transition: ${event}, at event ${frame.seq}.` : '';
}

function MachineState({ machine, frames, refused }: { machine: string; frames: Frame[]; refused: boolean }) {
  const step = latest(frames, machine);
  let [state, detail] = [step?.states.join(', '), step?.instance];
  if (machine === 'workflow') {
    // A workflow has one state for each stage. Show the state that it entered last.
    const moves = frames.flatMap(({ steps }) => steps.filter((each) => each.machine === machine).flatMap(entered));
    [detail, state] = (moves.at(-1) ?? step?.states[0])?.split('.') ?? [];
  }
  return (
    <>
      <span>{machine}</span>
      <b class={refused ? 'failed' : undefined}>
        {state ? `${GLYPHS[refused ? 'refused' : 'current']} ${state}` : 'not used'}
      </b>
      <span class="soft" title={visible(detail ?? '')}>
        {visible(detail ?? '')}
      </span>
    </>
  );
}

/** The first of these that exists is scrolled into view. */
const FOCUS = ['.refused>text:last-of-type', '.region:has(.last) .current', '.current'];
const MARGIN_PX = 40;

function Drawing({ id, marks }: { id: string; marks: Marks }) {
  const { data, error } = useDocument<{ svg: string }>('chart', { id });
  const box = useRef<HTMLDivElement>(null);
  // The SVG is Interlock's own, with its text escaped, and is parsed as XML.
  const svg = useMemo(() => data && new DOMParser().parseFromString(data.svg, 'image/svg+xml').documentElement, [data]);

  useLayoutEffect(() => {
    if (!svg || !box.current) return;
    box.current.style.setProperty('--width', `${svg.getAttribute('width')}px`);
    if (svg.parentNode !== box.current) box.current.replaceChildren(svg);
    for (const element of svg.querySelectorAll('[data-state], [data-transition]')) {
      const wanted: string[] = classesOf(
        marks,
        element.getAttribute('data-state') ?? element.getAttribute('data-transition') ?? '',
      );
      for (const mark of Object.keys(GLYPHS)) element.classList.toggle(mark, wanted.includes(mark));
    }
    const focus = FOCUS.map((selector) => svg.querySelector(selector))
      .find(Boolean)
      ?.getBoundingClientRect();
    const frame = box.current.getBoundingClientRect();
    if (focus && (focus.top < frame.top + MARGIN_PX || focus.bottom > frame.bottom - MARGIN_PX))
      box.current.scrollTop += (focus.top + focus.bottom - frame.top - frame.bottom) / 2;
    if (focus && (focus.left < frame.left || focus.right > frame.right))
      box.current.scrollLeft += (focus.left + focus.right - frame.left - frame.right) / 2;
    // The caption names the event, so a chart that a person has scrolled stays put until the cursor moves.
  }, [svg, marks.caption]);

  return data ? <div class="drawing scrolls" ref={box} /> : <Wait error={error} />;
}
