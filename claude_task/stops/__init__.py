"""The only writer of stops and grants: the gate, questions, parking, pauses and jobs."""
