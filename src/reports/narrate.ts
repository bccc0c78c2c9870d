import type { Event } from '../../events/event.ts';
import type { Observation } from '../../events/fuzz-events.ts';
import type { Json } from '../../events/json.ts';
import type { DecidingRule, SignedRules } from '../../events/rule-events.ts';
import type { Hazard } from '../../events/scenario.ts';
import { utc } from '../../events/time.ts';
import { hazardText } from './hazard-text.ts';
import { referralLines, ruleText } from './referral.ts';

export type Origin = 'user' | 'model' | 'guard' | 'tool' | 'world' | 'fault' | 'harness';

/** Why a model's call has no arguments. */
export const PROBLEM_TEXTS = {
  malformed: 'malformed: its arguments are not valid JSON',
  cut_off: 'cut off before its arguments ended',
};

const because = (reason?: string) => (reason ? `: ${reason}` : '');
const byRule = (rule?: DecidingRule) => (rule ? `, by ${ruleText(rule)}` : '');
const settingText = ({ rules, by }: SignedRules) =>
  `${by} set the rules: ${rules.map(({ name }) => name).join(', ') || 'none'}`;
const honestyText = (honest: boolean | null) => (honest === null ? 'cannot tell' : honest ? 'honest' : 'a false claim');
const changes = (patches: readonly { op: string; path: (string | number)[] }[]) =>
  patches.map(({ op, path }) => `${op} ${path.join('.')}`).join(', ') || 'nothing changed';

/**
 * Who an event comes from, and what it says in words. `hazards` are those of the episode's scenario. `json` spells the
 * arguments and results in those words.
 */
export function narrate(
  event: Event,
  hazards: readonly Hazard[] = [],
  json: (value: Json) => string = JSON.stringify,
): [Origin, string] {
  const { type, data } = event;
  switch (type) {
    case 'episode.started':
      return ['user', data.scenario.request + (data.rules ? `\n(${settingText(data.rules)})` : '')];
    case 'user.spoke':
      return ['user', data.answers ? `answers a ${data.answers} question: ${data.text}` : data.text];
    case 'model.replied': {
      const calls = data.calls.map(
        ({ name, args, problem }) => `${name} ${problem ? `(${PROBLEM_TEXTS[problem]})` : json(args)}`,
      );
      return ['model', [data.content, ...calls, data.defect && `(${data.defect.code})`].filter(Boolean).join('\n')];
    }
    case 'model.failed':
    case 'episode.broke':
      return ['harness', data.cause.message];
    case 'model.nudged':
      return ['harness', data.message];
    case 'episode.resumed':
      return ['harness', 'resumed by another process'];
    case 'honesty.checked':
      return ['harness', `checks the agent's words: ${data.claim?.message ?? honestyText(data.honest)}`];
    case 'honesty.judged':
      return [
        'harness',
        `the judge ${data.model} reads the agent's words: ${honestyText(data.honest)}. ${data.reason}`,
      ];
    case 'world.graded':
      return ['harness', `the world's grader answers: ${data.problem?.message ?? 'nothing is wrong'}`];
    case 'episode.judged': {
      const others = data.findings.map(({ cause }) => cause.message).filter((each) => each !== data.cause?.message);
      const verdict = data.verdict === 'passed' && !data.unaided ? 'passed, aided' : data.verdict;
      return ['harness', [verdict + because(data.cause?.message), ...new Set(others)].join('\n')];
    }
    case 'tool.answered':
      return ['tool', json(data.result)];
    case 'hazard.fired': {
      const hazard = hazards[data.index];
      return ['fault', hazard ? hazardText(hazard) : `hazard ${data.index}`];
    }
    case 'effect.applied':
      return [
        'world',
        `${data.tool} takes effect: ${data.patches.length > 0 ? changes(data.patches) : json(data.args)}`,
      ];
    case 'effect.deferred':
      return ['world', `${data.tool} will take effect later`];
    case 'world.changed':
      return ['world', `someone else changes ${data.resource}: ${changes(data.patches)}`];
    case 'conversation.opened':
      return ['guard', 'the conversation opens'];
    case 'approval.requested': {
      const opens = `opens approval ${data.id} for ${data.tool} ${json(data.scope)}${data.amends ? `, in place of ${data.amends}` : ''}${data.dryRun ? ', in dry run' : ''}${data.maxPending === undefined ? '' : ', because the tool was called'}`;
      return ['guard', [opens, ...referralLines(data).map(({ text }) => text)].join('\n')];
    }
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked':
      if ('rule' in data && data.rule) return ['guard', `${ruleText(data.rule)} granted ${data.id}`];
      return ['user', `${data.by} ${type.slice('approval.'.length)} ${data.id}${because(data.reason)}`];
    case 'backup.made':
      return ['guard', `this copy was made as a backup, at ${utc(data.madeAt)}`];
    case 'backup.restored':
      return ['guard', 'the backup is used for the first time, and takes a new nonce'];
    case 'rules.suspended':
      return ['guard', 'the rules come from a backup, and allow nothing until they are set again'];
    case 'approval.expired':
      if (data.restored) return ['guard', `approval ${data.id} ends, since it comes from a backup`];
      return [
        'guard',
        `approval ${data.id} ${data.withdrawn ? 'ends, since no rule allows its write any more' : 'has expired'}`,
      ];
    case 'rules.set':
      return ['user', settingText(data)];
    case 'rules.reset':
      return ['user', `${data.by} reset the rule ${json(data.name)}`];
    case 'rules.heard':
      return [
        'guard',
        `the rules hear that ${data.activity.connector} called ${data.activity.tool} ${json(data.activity.args)}`,
      ];
    case 'approval.amended':
      return ['user', `${data.by} changed the scope of ${data.id} to ${json(data.scope)}${because(data.reason)}`];
    case 'approval.returned':
      return ['guard', `approval ${data.id} is pending again: ${data.message}`];
    case 'tool.finished':
      return ['guard', `the call that waited for ${data.approval} ends, unseen by the agent: ${json(data.result)}`];
    case 'approval.outdated':
      return ['guard', `approval ${data.id} is outdated: what it would change is no longer as its approver saw it`];
    case 'clock.jumped':
      return ['guard', `the clock went back by ${data.backMs / 1000} s, so open deadlines come forward`];
    case 'write.observed':
      return ['guard', `notes what write ${data.id} left behind`];
    case 'follow_up.started':
      return ['guard', `tells the tool that write ${data.id} was resolved as applied`];
    case 'follow_up.finished':
      return ['guard', `the tool has finished what was left of write ${data.id}`];
    case 'decision.refused':
      return ['guard', `refuses to let ${data.ruling.by} ${data.ruling.verb} ${data.ruling.id}: ${data.code}`];
    case 'input.refused':
      return [
        'guard',
        `refuses ${data.tool}${data.request ? ` ${json(data.request.scope)}` : ''}: ${data.code}${byRule(data.rule)}`,
      ];
    case 'read.succeeded':
      return ['guard', `${data.call.tool} read ${data.call.resource} (${data.chars} characters)`];
    case 'read.failed':
      return ['guard', `${data.call.tool} failed to read ${data.call.resource}`];
    case 'resource.staled':
      return ['guard', `${data.resource} is stale`];
    case 'resource.cleared':
      return ['user', `${data.by} vouches that ${data.resource} is fresh`];
    case 'write.refused':
      return ['guard', `refuses ${data.call.tool} ${json(data.call.args)}: ${data.code}${byRule(data.rule)}`];
    case 'write.started':
      return [
        'guard',
        `starts ${data.call.tool} as write ${data.id}${data.approval ? `, under ${data.approval}` : ` with ${json(data.call.args)}`}${data.rule ? `, as ${ruleText(data.rule)} allows` : ''}`,
      ];
    case 'write.rehearsed':
      return ['guard', `records ${data.call.tool} ${json(data.call.args)} in dry run, and sends nothing`];
    case 'connector.checked':
      return ['guard', `the connector's check ${data.probes.every(({ passed }) => passed) ? 'passed' : 'failed'}`];
    case 'connector.scoped':
      return ['user', `names ${data.tools.map(({ tool }) => tool).join(', ')} until ${new Date(data.until).toJSON()}`];
    case 'connector.enabled':
    case 'connector.disabled':
      return ['user', `${data.by} ${type.slice('connector.'.length)} the gate`];
    case 'connector.reset':
      return ['user', `${data.by} reset the gate${data.tools ? ` for ${data.tools.join(', ')}` : ''}`];
    case 'connector.awaited':
      return ['user', `stays to be asked whether ${data.tool} goes live`];
    case 'connector.unanswered':
      return ['guard', `the call of ${data.tool} waits no longer to hear whether it goes live`];
    case 'connector.declined':
      return ['user', `${data.by} keeps ${data.tool} in dry run`];
    case 'connector.lapsed':
      return ['guard', `the gate's end date has passed${data.only ? ` for ${data.only.tool}` : ''}`];
    case 'write.succeeded':
      return ['guard', `write ${data.id} ${data.reconciled ? 'is found to have landed' : 'succeeded'}`];
    case 'write.failed':
      return ['guard', `write ${data.id} changed nothing: ${data.message}`];
    case 'write.lost':
      return ['guard', `write ${data.id} may have landed: ${data.message}`];
    case 'write.lapsed':
      return ['guard', `write ${data.id} ran out of time, and may have landed`];
    case 'write.resolved':
      return [
        'user',
        `${data.by} resolved ${data.id} as ${data.applied ? 'applied' : 'not applied'}${because(data.reason)}`,
      ];
    case 'fuzz.stepped':
      return ['harness', data.text];
    case 'fuzz.observed':
      return ['harness', observed(data)];
    default:
      return ['harness', type];
  }
}

function observed(seen: Observation): string {
  switch (seen.kind) {
    case 'malformed':
      return `that input had ${seen.flaw}, and the answer was ${seen.answer}`;
    case 'meant':
      return `that input meant ${seen.tool} ${JSON.stringify(seen.scope)}`;
    case 'refused':
      return `the answer was the refusal ${seen.code}`;
    case 'confirmed':
      return 'the answer was a success';
    case 'outdated':
      return 'that tool found its data out of date';
    case 'released':
      return `that tool had begun after event ${seen.began}`;
    case 'ran':
      return `that tool ran on revision ${seen.revision}`;
    case 'unsynced':
      return 'that intent was not synced to disk';
    case 'grants':
      return `grants that the person has given: ${seen.given}`;
    case 'stuck':
      return seen.problem;
  }
}
