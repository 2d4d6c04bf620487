// Starts the page. Each part draws itself when the store says that something has changed.

import "./exporting.js";
import "./header.js";
import "./inspector.js";
import "./keys.js";
import "./running-order.js";
import "./search.js";
import "./strip.js";
import "./transport.js";
import { keepUp } from "./store.js";

keepUp();
