name: top-songs
source: {topic: radio.plays}
steps:
  - {op: aggregate, by: song, window: {time: at, size: 1h}, values: {plays: count()}}
  - {op: top, by: window_start, order: [-plays, song], count: 2}
  - {op: select, columns: [window_start, song, plays]}
targets:
  - {topic: radio.charts}
