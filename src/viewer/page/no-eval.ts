import { config } from 'zod';

// The words of the reports bring some schemas with them. zod would try `eval` as it builds those, which the page's
// security policy forbids, and Firefox would report. So this must be the page's first import.
config({ jitless: true });
