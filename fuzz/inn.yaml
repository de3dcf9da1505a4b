# The rules that the sheets and one of the packs are of.
characters: {ann: {name: Ann}, bob: {name: Bob}}
facts: {count: number}
rules:
  - on: greet
    say: [{id: hello, text: "Hello, {from}."}, {id: sum, text: "=You owe {count}."}]
    choices: [{id: pay, text: Here., remember: paid += 1, then: {ask: anyone, on: bump}}]
  - {id: ouch, on: bump, when: count > 1 or paid, once: true, steps: [Ouch., Mind out.]}
