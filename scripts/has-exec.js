// Debian's sh stays between npm and a script and swallows the signals that npm passes on, unless
// told to `exec`. Windows' shell has no `exec`, so package.json asks this first.
process.exitCode = process.platform === "win32" ? 1 : 0;
