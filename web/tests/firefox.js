// The files with the main jobs, in one process, since Firefox is slow to start.

import "./files.test.js";
import "./library.test.js";
import "./play.test.js";
import "./study.test.js";
