import type { ASTNode } from '@marcbachmann/cel-js';
import { LOOPS, nodesOf } from './syntax.ts';

// The CEL library sets no bound on work, matches with backtracking, and reads the host's time zone. Its functions
// cannot be replaced. So a checked condition is written out again, with calls of the functions in environment.ts.

/** The work of these grows with the product of the receiver's length and the first argument's. */
const QUADRATIC = new Set(['contains', 'indexOf', 'lastIndexOf', 'split', 'join']);
const SHORT_LITERAL_CHARS = 32;

const CONVERSIONS: Record<string, string> = { timestamp: '__withOffset', duration: '__short' };

/** The same condition, in a form whose work is bounded. `repeats` is true inside a loop or a `cel.bind`. */
export function rewrite(node: ASTNode, source: string, repeats = false): string {
  const plain = (inner: ASTNode) => rewrite(inner, source, repeats);
  // Outside a loop, an input is gone through only once for each mention of it. That needs no counting.
  const paid = (inner: ASTNode) =>
    inner.op === 'value' || (!repeats && isInput(inner)) ? plain(inner) : `__paid(${plain(inner)})`;

  switch (node.op) {
    case 'value':
      return source.slice(node.start, node.end);
    case 'id':
      return node.args;
    case '.':
    case '.?':
      return `${plain(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${plain(node.args[0])}${node.op.slice(0, -1)}${paid(node.args[1])}]`;
    case 'list':
      return `[${node.args.map(paid).join(', ')}]`;
    case 'map':
      return `{${node.args.map(([key, value]) => `${paid(key)}: ${paid(value)}`).join(', ')}}`;
    case '!_':
    case '-_':
      return `(${node.op[0]}${plain(node.args)})`;
    case '?:':
      return `(${plain(node.args[0])} ? ${plain(node.args[1])} : ${plain(node.args[2])})`;
    case '&&':
    case '||':
      return `(${node.args.map(plain).join(` ${node.op} `)})`;
    case '+':
    case '-':
    case '*':
    case '/': {
      const exact = `__exact(__l ${node.op} __r, "${node.op}", __l, __r)`;
      return `cel.bind(__l, ${paid(node.args[0])}, cel.bind(__r, ${paid(node.args[1])}, ${exact}))`;
    }
    case 'call': {
      const [name, args] = node.args;
      const given = args.map(name === 'has' ? plain : paid).join(', ');
      if (name === 'double') return `__finite(double(${given}))`;
      return Object.hasOwn(CONVERSIONS, name) ? `${name}(${CONVERSIONS[name]}(${given}))` : `${name}(${given})`;
    }
    case 'rcall': {
      const [name, receiver, args] = node.args;
      const repeated = () => args.map((inner) => rewrite(inner, source, true)).join(', ');
      if (name === 'bind') return `cel.bind(${repeated()})`;
      if (LOOPS.has(name)) return `__loop(${plain(receiver)}, ${args.flatMap(nodesOf).length}).${name}(${repeated()})`;
      const [first] = args;
      const isShort = first?.op === 'value' && first.end - first.start <= SHORT_LITERAL_CHARS;
      return methodCall(name, paid(receiver), args.map(paid), isShort);
    }
    default:
      return `(${node.args.map(paid).join(` ${node.op} `)})`;
  }
}

const isInput = (node: ASTNode): boolean => node.op === 'id' || (node.op === '.' && isInput(node.args[0]));

function methodCall(name: string, receiver: string, args: string[], firstIsShort: boolean): string {
  const [first, ...rest] = args;
  if (name === 'matches') return `__matches(${receiver}, ${first})`;
  if (name.startsWith('get')) {
    const time = first === undefined ? receiver : `__inZone(${receiver}, ${first})`;
    return name === 'getDayOfYear' ? `__dayOfYear(${time})` : `${time}.${name}()`;
  }
  if (first === undefined || firstIsShort || !QUADRATIC.has(name)) return `${receiver}.${name}(${args.join(', ')})`;
  return `cel.bind(__a, ${first}, __paidTimes(${receiver}, __a).${name}(${['__a', ...rest].join(', ')}))`;
}
