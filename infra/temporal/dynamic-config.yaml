# At the default of 20, every task waits about 50 ms to be dispatched.
history.transferProcessorMaxPollRPS:
  - value: 1000
# By default no timer fires in less than a second, and a step's first retry is due after 100 ms.
history.timerProcessorMaxTimeShift:
  - value: 10ms
