# Rules to start from. A write that no rule allows goes to a person, as it does with no rules.
# Editing this file changes nothing until you run "interlock rules set" on it.
# Remove the rules for tools that you do not have, or put in the names that your tools have.

rules:
  # Mail and meetings inside your company. Put your own domain in place of example.test, here and under "never".
  - name: mail-to-colleagues
    tool: mail_send
    when: size(recipients) > 0 && recipients.all(a, a.endsWith("@example.test"))
    limit: { count: 20, per: 1d }
    then: allow

  - name: meetings-with-colleagues
    tool: calendar_create
    when: '!recipients.exists(a, !a.endsWith("@example.test"))'
    limit: { count: 20, per: 1d }
    then: allow

never:
  - name: outsiders
    tool: [mail_send, calendar_create]
    when: recipients.exists(a, !a.endsWith("@example.test"))
