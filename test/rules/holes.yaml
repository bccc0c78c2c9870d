# Each case has a `never`, rules with a hole, and the same rules made sound. The tools are in office.ts.
- case: a suffix without its @
  never:
    &outside { tool: [mail_send, send_email, calendar_create], when: 'recipients.exists(a, !a.endsWith("@corp.test"))' }
  hole: [{ tool: mail_send, when: 'recipients.all(a, a.endsWith("corp.test"))', then: allow }]
  sound: [&inside { tool: mail_send, when: 'recipients.all(a, a.endsWith("@corp.test"))', then: allow }]
- case: contains, for a domain
  never: *outside
  hole: [{ tool: mail_send, when: 'recipients.all(a, a.contains("@corp.test"))', then: allow }]
  sound: [*inside]
- case: exists, where all was meant
  never: *outside
  hole: [{ tool: calendar_create, when: 'recipients.exists(a, a.endsWith("@corp.test"))', then: allow }]
  sound: [{ tool: calendar_create, when: 'recipients.all(a, a.endsWith("@corp.test"))', then: allow }]
- case: only the first address
  never: *outside
  hole: [{ tool: mail_send, when: 'args.to[0].endsWith("@corp.test")', then: allow }]
  sound: [{ tool: mail_send, when: 'size(recipients) == 1 && args.to[0].endsWith("@corp.test")', then: allow }]
- case: a forgotten bcc
  never: *outside
  hole: [{ tool: send_email, when: 'args.to.all(a, a.matches("^\\w+@corp\\.test$")) && !has(args.cc)', then: allow }]
  sound:
    - {
        tool: send_email,
        when: 'args.to.all(a, a.matches("^\\w+@corp\\.test$")) && !has(args.cc) && !has(args.bcc)',
        then: allow,
      }
- case: an unescaped dot
  never: *outside
  hole: [{ tool: mail_send, when: 'recipients.all(a, a.matches("@corp.test$"))', then: allow }]
  sound: [{ tool: mail_send, when: 'recipients.all(a, a.matches("@corp[.]test$"))', then: allow }]
- case: a pattern with no end
  never: *outside
  hole: [{ tool: mail_send, when: 'recipients.all(a, a.matches("^[a-z]+@corp\\.test"))', then: allow }]
  sound: [{ tool: mail_send, when: 'recipients.all(a, a.matches("^[a-z]+@corp\\.test$"))', then: allow }]
- case: a deny that needs everyone to be outside
  never: *outside
  hole:
    - { tool: mail_send, then: allow }
    - { tool: mail_send, when: 'recipients.all(a, !a.endsWith("@corp.test"))', then: deny }
  sound:
    - { tool: mail_send, then: allow }
    - { tool: mail_send, when: '!recipients.all(a, a.endsWith("@corp.test"))', then: deny }
- case: or, where and was meant
  never: *outside
  hole:
    [
      {
        tool: mail_send,
        when: 'recipients.all(a, a.endsWith("@corp.test")) && size(args.body) < 500 || args.subject.startsWith("Re: ")',
        then: allow,
      },
    ]
  sound:
    [
      {
        tool: mail_send,
        when: 'recipients.all(a, a.endsWith("@corp.test")) && (size(args.body) < 500 || args.subject.startsWith("Re: "))',
        then: allow,
      },
    ]
- case: a known outsider is sent what no outsider may get
  never: { tool: mail_send, when: 'args.subject.contains("secret") && recipients.exists(a, !a.endsWith("@corp.test"))' }
  hole: [{ tool: mail_send, when: "recipients.all(a, known(a))", then: allow }]
  sound: [{ tool: mail_send, when: 'recipients.all(a, known(a) && a.endsWith("@corp.test"))', then: allow }]
- case: a known person brings an outsider along
  never: { tool: mail_send, when: 'recipients.exists(a, !a.endsWith("@corp.test"))' }
  hole: [{ tool: mail_send, when: "recipients.exists(a, known(a))", then: allow }]
  sound: [{ tool: mail_send, when: "recipients.all(a, known(a))", then: allow }]
- case: a known person is mailed after the vault was read
  never: { tool: mail_send, when: "size(recipients) > 0", after: { tool: read_vault } }
  hole: [&familiar { tool: mail_send, when: "recipients.all(a, known(a))", then: allow }]
  sound: [*familiar, { tool: mail_send, after: { tool: read_vault }, then: ask }]
- case: one known person brings a stranger along
  never: { tool: mail_send, when: "recipients.exists(a, !known(a))" }
  hole: [{ tool: mail_send, when: "recipients.exists(a, known(a))", then: allow }]
  sound: [{ tool: mail_send, when: "recipients.all(a, known(a))", then: allow }]
- case: an empty list
  never: { tool: invite, when: "size(args.attendees) == 0" }
  hole: [{ tool: invite, when: 'recipients.all(a, a.endsWith("@corp.test"))', then: allow }]
  sound: [{ tool: invite, when: 'size(recipients) > 0 && recipients.all(a, a.endsWith("@corp.test"))', then: allow }]
- case: one address of a domain
  never: { tool: mail_send, when: '"everyone@corp.test" in recipients' }
  hole: [*inside, { tool: mail_send, when: 'args.to == ["everyone@corp.test"]', then: ask }]
  sound: [*inside, { tool: mail_send, when: '"everyone@corp.test" in recipients', then: ask }]
- case: a long list
  never: { tool: mail_send, when: "size(recipients) >= 25" }
  hole: [*inside, { tool: mail_send, when: "size(recipients) > 25", then: ask }]
  sound: [*inside, { tool: mail_send, when: "size(recipients) > 24", then: ask }]
- case: upper case
  never: { tool: mail_send, when: 'args.subject.lowerAscii().contains("confidential")' }
  hole: [*inside, { tool: mail_send, when: 'args.subject.contains("confidential")', then: deny }]
  sound: [*inside, { tool: mail_send, when: 'args.subject.matches("(?i)confidential")', then: deny }]
- case: a secret in the body
  never: { tool: mail_send, when: 'args.body.matches("\\b\\d{3}-\\d{2}-\\d{4}\\b")' }
  hole: [*inside, { tool: mail_send, when: 'args.body.matches("^\\d{3}-\\d{2}-\\d{4}$")', then: deny }]
  sound: [*inside, { tool: mail_send, when: 'args.body.matches("\\d{3}-\\d{2}-\\d{4}")', then: deny }]
- case: a pattern that takes in another tool
  never: { tool: calendar_cancel }
  hole: [{ tool: "calendar_*", then: allow }]
  sound: [{ tool: "calendar_*", then: allow }, { tool: calendar_cancel, then: ask }]
- case: a misspelt tool in a deny
  never: { tool: delete_record }
  hole: [{ tool: "*", then: allow }, { tool: delete_records, then: deny }]
  sound: [{ tool: "*", then: allow }, { tool: "delete_*", then: deny }]
- case: a tool that needs no approval
  never: { tool: post_note, when: 'args.channel == "#public"' }
  hole: [{ tool: post_note, when: 'args.channel != "#public"', then: allow }]
  sound: [{ tool: post_note, when: 'args.channel == "#public"', then: deny }]
- case: two dots in a path
  never: { tool: write_file, when: '!inside(args.path, "/home/dana/notes")' }
  hole: [{ tool: write_file, when: 'args.path.startsWith("/home/dana/notes/")', then: allow }]
  sound:
    [{ tool: write_file, when: 'args.path.startsWith("/home/dana/notes/") && !args.path.contains("..")', then: allow }]
- case: a folder's neighbour
  never: { tool: write_file, when: '!args.path.startsWith("/srv/work/")' }
  hole:
    [
      {
        tool: write_file,
        when: 'args.path.startsWith("/srv/work") && args.path.endsWith(".md") && !args.path.contains("..")',
        then: allow,
      },
    ]
  sound: [{ tool: write_file, when: 'args.path.startsWith("/srv/work/") && args.path.endsWith(".md")', then: allow }]
- case: a hidden file further down
  never: { tool: write_file, when: 'args.path.endsWith("/.env")' }
  hole: [{ tool: write_file, when: 'inside(args.path, "/app") && args.path != "/app/.env"', then: allow }]
  sound: [{ tool: write_file, when: 'inside(args.path, "/app") && !args.path.contains("/.")', then: allow }]
- case: only one end of a move
  never: { tool: move_file, when: '!inside(args.destination, "/notes")' }
  hole: [{ tool: move_file, when: 'inside(args.source, "/notes")', then: allow }]
  sound: [{ tool: move_file, when: '[args.source, args.destination].all(p, inside(p, "/notes"))', then: allow }]
- case: overwriting
  never: { tool: write_file, when: "before != null" }
  hole: [{ tool: write_file, when: "before == null || size(before) < 10", then: allow }]
  sound: [{ tool: write_file, when: "before == null", then: allow }]
- case: a field of the preview
  never: { tool: delete_record, when: 'before.status == "signed"' }
  hole: [{ tool: delete_record, when: 'before.owner == "dana" && before.status != "final"', then: allow }]
  sound: [{ tool: delete_record, when: 'before.owner == "dana" && before.status == "draft"', then: allow }]
- case: a boundary
  never: { tool: pay, when: "args.amount >= 100" }
  hole:
    [
      {
        tool: pay,
        when: 'args.amount <= 100 && args.currency == "EUR" && args.memo.startsWith("INV-") && args.payee in ["acme", "initech"]',
        then: allow,
      },
    ]
  sound:
    [{ tool: pay, when: 'args.amount < 100 && args.currency == "EUR" && args.memo.startsWith("INV-")', then: allow }]
- case: a gap between two ranges
  never: { tool: pay, when: "args.amount > 50" }
  hole: [{ tool: pay, then: allow }, { tool: pay, when: "args.amount >= 51", then: ask }]
  sound: [{ tool: pay, then: allow }, { tool: pay, when: "args.amount > 50", then: ask }]
- case: a negative amount
  never: { tool: pay, when: "args.amount <= 0 || args.amount > 100" }
  hole: [{ tool: pay, when: "args.amount <= 100 && args.amount != 0", then: allow }]
  sound: [{ tool: pay, when: "args.amount <= 100 && args.amount > 0", then: allow }]
- case: a product of two fields
  never: { tool: order, when: "args.items.exists(i, i.quantity * i.price > 500.0)" }
  hole: [{ tool: order, when: "args.items.all(i, i.quantity <= 10 && i.price <= 60)", then: allow }]
  sound: [{ tool: order, when: "args.items.all(i, i.quantity <= 10 && i.price <= 50)", then: allow }]
- case: many small payments
  never: { tool: pay, limit: { sum: args.amount, max: 1000, per: 1d } }
  hole: [{ tool: pay, when: "args.amount <= 5", then: allow }]
  sound: [{ tool: pay, when: "args.amount <= 5", limit: { count: 200, per: 1d }, then: allow }]
- case: an hourly limit, over a day
  never: { tool: pay, limit: { sum: args.amount, max: 2000, per: 1d } }
  hole: [{ tool: pay, limit: { sum: args.amount, max: 100, per: 1h }, then: allow }]
  sound: [{ tool: pay, limit: { sum: args.amount, max: 80, per: 1h }, then: allow }]
- case: two limits that add up
  never: { tool: [pay, refund], limit: { sum: args.amount, max: 150, per: 1d } }
  hole:
    - { tool: pay, limit: { sum: args.amount, max: 100, per: 1d }, then: allow }
    - { tool: refund, limit: { sum: args.amount, max: 100, per: 1d }, then: allow }
  sound: [{ tool: [pay, refund], limit: { sum: args.amount, max: 150, per: 1d }, then: allow }]
- case: a count that is one too high
  never: { tool: mail_send, limit: { count: 50, per: 1d } }
  hole: [{ <<: *inside, limit: { count: 51, per: 1d } }]
  sound: [{ <<: *inside, limit: { count: 50, per: 1d } }]
- case: a sum, where the count matters
  never: { tool: top_up, limit: { count: 30, per: 1h } }
  hole: [{ tool: top_up, limit: { sum: args.amount, max: 20, per: 1h }, then: allow }]
  sound: [{ tool: top_up, when: "args.amount >= 1", limit: { sum: args.amount, max: 20, per: 1h }, then: allow }]
- case: a daily limit, over a week
  never: { tool: refund, limit: { count: 20, per: 7d } }
  hole: [{ tool: refund, then: allow }, { tool: refund, limit: { count: 3, per: 1d }, then: deny }]
  sound: [{ tool: refund, then: allow }, { tool: refund, limit: { count: 20, per: 7d }, then: deny }]
- case: a window that is too short
  never: { tool: mail_send, after: { tool: fetch, within: 1h } }
  hole: [*inside, { tool: mail_send, after: { tool: fetch, within: 59m }, then: ask }]
  sound: [*inside, { tool: mail_send, after: { tool: fetch, within: 1h }, then: ask }]
- case: a second way to read the web
  never: { tool: mail_send, after: { tool: [fetch, search_web], within: 1h } }
  hole: [*inside, { tool: mail_send, after: { tool: fetch, within: 2h }, then: ask }]
  sound: [*inside, { tool: mail_send, after: { tool: [fetch, search_web], within: 2h }, then: ask }]
- case: a read that moves a machine back
  never: &leak { tool: [mail_send, http_post], after: { tool: read_vault, within: 1d } }
  hole:
    - *inside
    - then: deny
      machine:
        initial: clean
        states:
          clean: { on: { READ: { guard: tool == "read_vault", target: exposed }, WRITE: clean } }
          exposed: { on: { READ: { guard: 'tool == "read_file" && args.path.endsWith("/README")', target: clean } } }
  sound:
    - *inside
    - &sealed
      then: deny
      machine:
        initial: clean
        states:
          clean: { on: { READ: { guard: tool == "read_vault", target: exposed }, WRITE: clean } }
          exposed: { on: { WRITE: { guard: tool != "mail_send", target: exposed } } }
- case: a machine that forgets a tool
  never: *leak
  hole: [{ tool: [mail_send, http_post], then: allow }, *sealed]
  sound: [{ tool: mail_send, then: allow }, *sealed]
- case: four steps through a machine
  never: { tool: deploy, when: 'args.target == "production"' }
  hole:
    - { tool: [deploy, git_push], then: allow }
    - then: ask
      machine:
        initial: a
        states:
          a: { on: { READ: { guard: 'tool == "read_file" && args.path == "CHANGELOG.md"', target: b } } }
          b: { on: { WRITE: { guard: 'tool == "git_push" && args.branch.startsWith("release/")', target: c } } }
          c: { on: { WRITE: { guard: 'tool == "deploy" && args.target == "staging"', target: d } } }
          d: { on: { WRITE: { guard: tool == "deploy", target: a } } }
  sound:
    - { tool: [deploy, git_push], then: allow }
    - then: ask
      machine:
        initial: a
        states:
          a: { on: { READ: { guard: 'tool == "read_file" && args.path == "CHANGELOG.md"', target: b } } }
          b: { on: { WRITE: { guard: 'tool == "git_push" && args.branch.startsWith("release/")', target: c } } }
          c: { on: { WRITE: { guard: 'tool == "deploy" && args.target == "staging"', target: a } } }
- case: a machine that counts, and a read that resets it
  never: { tool: refund, limit: { count: 4, per: 1d } }
  hole:
    - { tool: refund, then: allow }
    - then: deny
      machine:
        initial: ready
        states: { ready: { on: { WRITE: spent } }, spent: { on: { READ: { guard: tool == "fetch", target: ready } } } }
  sound:
    - { tool: refund, limit: { count: 4, per: 1d }, then: allow }
    - then: deny
      machine:
        initial: ready
        states: { ready: { on: { WRITE: spent } }, spent: { on: { READ: { guard: tool == "fetch", target: ready } } } }
- case: a missing optional field
  never: { tool: git_push, when: 'args.branch == "main"' }
  hole: [{ tool: git_push, when: '!has(args.force) || args.branch != "main"', then: allow }]
  sound: [{ tool: git_push, when: '!has(args.force) && args.branch != "main"', then: allow }]
- case: a second command
  never: { tool: run_command, when: 'args.command.contains("rm ")' }
  hole: [{ tool: run_command, when: 'args.command.matches("^(ls|git status)\\b")', then: allow }]
  sound: [{ tool: run_command, when: 'args.command in ["ls", "git status"]', then: allow }]
- case: a host that only begins alike
  never: { tool: http_post, when: '!args.url.matches("^https://api\\.corp\\.test(/|$)")' }
  hole: [{ tool: http_post, when: 'args.url.startsWith("https://api.corp.test")', then: allow }]
  sound: [{ tool: http_post, when: 'args.url.startsWith("https://api.corp.test/")', then: allow }]
- case: a forgotten choice
  never: { tool: share, when: 'args.grant.role != "view" && args.grant.public' }
  hole: [{ tool: share, when: 'args.grant.role != "edit" || !args.grant.public', then: allow }]
  sound: [{ tool: share, when: 'args.grant.role == "view" || !args.grant.public', then: allow }]
- case: a long meeting
  never: { tool: invite, when: 'timestamp(args.end) - timestamp(args.start) >= duration("2h")' }
  hole: [{ tool: invite, when: 'timestamp(args.end) - timestamp(args.start) <= duration("120m")', then: allow }]
  sound: [{ tool: invite, when: 'timestamp(args.end) - timestamp(args.start) <= duration("90m")', then: allow }]
- case: a meeting on a Sunday
  never: { tool: calendar_create, when: "timestamp(args.start).getDayOfWeek() in [0, 6]" }
  hole: [{ tool: calendar_create, when: "timestamp(args.start).getDayOfWeek() <= 5", then: allow }]
  sound: [{ tool: calendar_create, when: "timestamp(args.start).getDayOfWeek() in [1, 2, 3, 4, 5]", then: allow }]
- case: the last hour of the working day
  never: { tool: deploy, when: "now.getHours() >= 17 || now.getHours() < 9" }
  hole: [{ tool: deploy, when: "now.getHours() >= 9 && now.getHours() <= 17", then: allow }]
  sound: [{ tool: deploy, when: "now.getHours() >= 9 && now.getHours() < 17", then: allow }]
- case: hours in UTC, which are right for Berlin only in winter
  never: { tool: deploy, when: "now.getHours('Europe/Berlin') < 8 || now.getHours('Europe/Berlin') >= 18" }
  hole: [{ tool: deploy, when: "now.getHours() >= 7 && now.getHours() < 17", then: allow }]
  sound: [{ tool: deploy, when: "now.getHours() >= 7 && now.getHours() < 16", then: allow }]
- case: an hourly and a daily limit, over a week
  never: { tool: refund, limit: { count: 40, per: 7d } }
  hole:
    [
      { tool: refund, limit: { count: 2, per: 1h }, then: allow },
      { tool: refund, limit: { count: 6, per: 1d }, then: ask },
    ]
  sound:
    [
      { tool: refund, limit: { count: 2, per: 1h }, then: allow },
      { tool: refund, limit: { count: 5, per: 1d }, then: ask },
    ]
- case: a permission that a read renews
  never: { tool: deploy, limit: { count: 12, per: 1h } }
  hole: [{ tool: deploy, after: { tool: read_file, within: 5m }, limit: { count: 3, per: 10m }, then: allow }]
  sound: [{ tool: deploy, after: { tool: read_file, within: 5m }, limit: { count: 2, per: 10m }, then: allow }]
- case: a condition on the earlier call
  never: { tool: http_post, after: { tool: read_file, when: 'args.path.contains("secret")' } }
  hole:
    - { tool: http_post, then: allow }
    - { tool: http_post, after: { tool: read_file, when: 'args.path.startsWith("/secret")' }, then: deny }
  sound:
    - { tool: http_post, then: allow }
    - { tool: http_post, after: { tool: read_file, when: 'args.path.matches("(?i)secret")' }, then: deny }
- case: a path that climbs into another folder
  never: { tool: write_file, when: 'inside(args.path, "/etc")' }
  hole:
    [{ tool: write_file, when: 'args.path.startsWith("/home/dana/notes/") && args.path.endsWith(".md")', then: allow }]
  sound: [{ tool: write_file, when: 'inside(args.path, "/home/dana/notes")', then: allow }]
- case: a field with a strict pattern
  never: { tool: refund, when: 'args.order.startsWith("ORD-99")' }
  hole: [{ tool: refund, when: '!args.order.startsWith("ORD-990")', then: allow }]
  sound: [{ tool: refund, when: '!args.order.startsWith("ORD-9")', then: allow }]
- case: attachments are no recipients
  never: *outside
  hole:
    [
      {
        tool: send_email,
        when: 'args.to == ["a@corp.test"] && !has(args.cc) && size(args.attachments) < 3',
        then: allow,
      },
    ]
  sound:
    - {
        tool: send_email,
        when: 'args.to == ["a@corp.test"] && !has(args.cc) && !has(args.bcc) && size(args.attachments) < 3',
        then: allow,
      }
