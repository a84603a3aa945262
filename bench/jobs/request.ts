/** The path, status and bytes of an access-log line. The readline peer has the same expression. */
export const REQUEST = /"\S+ (\S+) [^"]*" (\d+) (\S+)/;
