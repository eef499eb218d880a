/** What the state files beside this one were written for. */
export const configuration = {
  provider: { region: "eu", token: "made-up", use_beta: true, default_tags: { owner: "zoo" } },
  resources: {
    "zoo_enclosure.full": {
      name: "cats",
      area: 20,
      serial: 123456789012345678901234567890n,
      opened: "2020-01-01T00:00:00Z",
      policy: '{"a": 1}',
      notes: { any: [1, "thing", true], text: 'é 🦉 <&> "quoted"\n\\' },
      code: "open-sesame",
      tags: { team: "a", "": "" },
      species: ["cat", "yak"],
      owner: { names: ["city", "state"] },
      position: [-0.1, 1e21],
      doors: { front: { side: "north" }, back: {} },
      climate: "arctic",
      camera: false,
      pond: { kind: "small" },
      fence: { kind: "wire", paint: "green" },
      meal: [{ time: "noon" }, { time: "dusk" }],
      toy: [{ kind: "ball" }, { sku: "42" }],
      sign: { gate: { text: "Cats" } },
      timeouts: { create: "1h30m" },
      ignore_validation: ["species:one-of"]
    },
    "zoo_enclosure.sparse": { name: "owls", roof: { kind: "net" } },
    "zoo_keeper.stable": { name: "day", password: "never-stored" },
    "zoo_keeper.beta": { name: "night", badge: "gold" },
    "zoo_tour.gated": { name: "walk" }
  }
}
