// Started by a supervisor's watchdog when the supervisor dies without saying goodbye.
import { endSurvivors } from '../../../machine/processes/end-survivors.js';

const [folder, supervisor] = process.argv.slice(2);
if (folder && supervisor) await endSurvivors(folder, supervisor, 'just-now');
