tests:
  - name: all parcels are weighed in kilograms
    inputs:
      europe:
        - {$topic: parcels.de, $key: p1, id: p1, kg: 2}
        - {$topic: parcels.fr, $key: p2, id: p2, kg: 0.5}
      america:
        - {$topic: parcels.us, $key: p3, id: p3, pounds: 10}
    outputs:
      parcels.all:
        - {$key: p1, id: p1, kg: 2, origin: parcels.de}
        - {$key: p2, id: p2, kg: 0.5, origin: parcels.fr}
        - {$key: p3, id: p3, kg: 4.5, origin: parcels.us}
