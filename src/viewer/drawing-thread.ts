import { parentPort } from 'node:worker_threads';
import type { ChartState } from '../charts/graph.ts';
import { svgOf } from '../charts/svg.ts';

// Layout blocks for up to a second, so it has a thread of its own and the server goes on answering.
parentPort?.on('message', async (graph: ChartState) => parentPort?.postMessage(await svgOf(graph)));
