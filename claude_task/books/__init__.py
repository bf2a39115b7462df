"""Reading: transcripts, sessions, purses, the meter, and what work in progress has reserved."""
