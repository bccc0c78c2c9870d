# Rules to start from. A write that no rule allows goes to a person, as it does with no rules.
# Editing this file changes nothing until you run "interlock rules set" on it.
# Your mail domain stands after each "@". Rules for tools that you do not have do no harm, and may be removed.

rules:
  # Mail and meetings within your company run without asking. "recipients" holds to, cc, bcc and attendees.
  - name: mail-to-colleagues
    tool: mail_send
    when: size(recipients) > 0 && recipients.all(a, a.endsWith("@example.test"))
    limit: { count: 20, per: 1d }
    then: allow

  - name: new-meetings
    tool: calendar_create
    when: size(args.attendees) == 0 || recipients.all(a, a.endsWith("@example.test"))
    limit: { count: 20, per: 1d }
    then: allow

  # "before" is the event as the calendar has it. A change is sent to the people who attend it now, too.
  - name: changed-meetings
    tool: [calendar_update, calendar_cancel]
    when: >-
      (size(args.attendees) == 0 || recipients.all(a, a.endsWith("@example.test")))
      && before.attendees.all(a, a.endsWith("@example.test"))
    limit: { count: 10, per: 1d }
    then: allow

  - name: reminders
    tool: schedule_create
    limit: { count: 5, per: 1d }
    then: allow

  - name: filing
    tool: mail_move
    when: '!args.folder.matches("(?i)trash|bin|deleted|junk|spam")'
    limit: { count: 50, per: 1d }
    then: allow

  # Anyone can put orders for your assistant into a message. So once it has read mail, you decide what is
  # cancelled, what will go on repeating, and what is remembered. An "ask" beats every "allow".
  - name: careful-after-mail
    tool: [calendar_cancel, schedule_create, create_entities, create_relations, add_observations]
    after: { tool: mail_read, within: 8h }
    then: ask

  # Notes and other plain text, in the folders that your filesystem server is given. Code and settings need you.
  # These rules name no folder, so they allow nothing where a client's roots reach beyond the server's own folders.
  - name: documents
    tool: [write_file, edit_file]
    when: args.path.matches("(?i)[.](md|markdown|txt|csv|tsv|rst|org|log)$")
    limit: { count: 50, per: 1d }
    then: allow

  - name: renamed-documents
    tool: move_file
    when: '[args.source, args.destination].all(p, p.matches("(?i)[.](md|markdown|txt|csv|tsv|rst|org|log)$"))'
    limit: { count: 20, per: 1d }
    then: allow

  - name: folders
    tool: create_directory
    limit: { count: 20, per: 1d }
    then: allow

  # The memory server may add to what it remembers, and the git server may stage. Deleting and committing need you.
  # The "to" of a relation counts as a recipient. It may be a name, but a mail address there needs you.
  - name: memories
    tool: [create_entities, create_relations, add_observations]
    when: size(recipients) == 0 || recipients.all(a, !a.contains("@"))
    limit: { count: 50, per: 1d }
    then: allow

  - name: staging
    tool: git_add
    limit: { count: 50, per: 1d }
    then: allow

  # Hidden files and folders, "..", and text files that programs or assistants take orders from.
  - name: special-files
    tool: [write_file, edit_file, move_file, create_directory]
    when: >-
      ["path", "source", "destination"].exists(field, field in args &&
      args[field].matches(r"(?i)(^|[/\\])([.][^/\\]|(agents|claude|gemini|skill|requirements|cmakelists)[.])"))
    then: ask

# What must not happen without a person. It stops nothing by itself: "interlock rules check" looks for a way past it.
never:
  - name: outsiders
    tool: [mail_send, calendar_create, calendar_update, calendar_cancel]
    when: recipients.exists(a, !a.endsWith("@example.test"))

  - name: hidden-files-and-scripts
    tool: [write_file, edit_file]
    when: args.path.matches("/[.][a-z.]|[.](sh|js|py|json)$")
