/** What is not generated, because the library does not handle it yet. TRUTH_WITHOUT gives another list. */
const pending: ReadonlyArray<string> =
  "dropsAll,slow,leftovers,blame,defaultDrift,vouching,key_wo,hollow,stranger,job,drops,echoes,erases,merges,respelt,single,unknown,channel,extra,own_label,unmanaged,gateway,withdrawn,unmixed,byName".split(
    ","
  )

const off = new Set(process.env.TRUTH_WITHOUT?.split(",") ?? pending)

export const on = (name: string): boolean => !off.has(name)
