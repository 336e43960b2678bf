name: minutes-and-hours
source: {topic: meter.readings}
steps:
  - {op: aggregate, id: minutes, by: meter, window: {time: at, size: 1m}, values: {litres: sum(litres)}}
  - op: aggregate
    id: hours
    by: meter
    window: {time: window_start, size: 1h}
    values: {litres: sum(litres), peak: max(litres)}
targets:
  - {input: minutes, topic: meter.minutes}
  - {input: hours, topic: meter.hours}
