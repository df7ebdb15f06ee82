// Says when a page that refreshes itself has lost the server.
import { reportFailures } from "./failures.js";

reportFailures("The figures below are the last that arrived.");
