/** For a held session, where the program cannot be asked. The held file's path follows. It goes between a shell's quotes. */
export const HELD_DENIAL =
  "Lookover denied this: the plan of this session is not approved, and Lookover cannot be run. Tell the user to run lookover doctor, or to release the session by deleting";
