tests:
  - name: tickets that are closed, moved or deleted leave the figures
    input:
      - {$key: "1", op: c, before: null, after: {id: 1, team: web, status: open, severity: 3}}
      - {$key: "2", op: c, before: null, after: {id: 2, team: web, status: open, severity: 1}}
      - {$key: "3", op: c, before: null, after: {id: 3, team: print, status: open, severity: 2}}
      - {$key: "4", op: c, before: null, after: {id: 4, team: data, status: open, severity: 5}}
      - $key: "1"
        op: u
        before: {id: 1, team: web, status: open, severity: 3}
        after: {id: 1, team: web, status: closed, severity: 3}
      - $key: "3"
        op: u
        before: {id: 3, team: print, status: open, severity: 2}
        after: {id: 3, team: web, status: open, severity: 2}
      - {$key: "4", op: d, before: {id: 4, team: data, status: open, severity: 5}, after: null}
    outputs:
      desk.open-by-team:
        - {$key: web, team: web, open: 2, worst: 2}
