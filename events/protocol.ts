import { z } from 'zod';

/**
 * How a model gets a write approved.
 * `explicit`: it calls `approval_request`, and then the tool with the same arguments.
 * `on-call`: it calls the tool. That call opens the request, waits for the decision, and runs.
 */
export const approvalProtocol = z.enum(['explicit', 'on-call']);
export type ApprovalProtocol = z.infer<typeof approvalProtocol>;
