%YAML 1.1
---
base: &base {size: 0x1F, mode: 0644, on: ~, ratio: +.5}
merged:
  <<: [*base]
  ? long key
  : !!str 1
text: |+
  two
   lines

folded: >-
  é # text
list:
  - 'it''s'
  - "\e\x85"
  - - !!int "3"
...
--- 2001-12-14
