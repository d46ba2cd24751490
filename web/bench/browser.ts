// The benchmark's page. It imports the built package as a plain module.
import { doJobs } from './client/jobs.ts';

const server = new URL('.', location.href).href;
await doJobs(() => import(`${server}index.js`), server);
