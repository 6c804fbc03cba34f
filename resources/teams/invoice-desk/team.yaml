# Works by skills alone: no model, no key, no download.
# To use your own books, replace invoices.csv. It needs the columns invoice, customer, due, amount and status.
# Amounts are shown in dollars: for another currency, change the $ in each format().
switchboard: 1
name: Invoice desk
id: invoice-desk
description: Finds overdue invoices in a CSV file and drafts one reminder per customer, for you to approve.
entry: manager
prompts:
  - chase overdue invoices
  - aged debt
  - overdue invoices for Tidewater Freight

agents:
  # With no model, a manager hands each message to the one connected agent whose skill matches it.
  manager:
    description: Passes each request to the agent that can do it.
    model: none
    connections:
      - { to: books, use: Overdue invoices }
      - { to: analyst, use: Who owes what }
    position: [0, 100]

  books:
    description: Finds the customers with overdue invoices.
    model: none
    fee: 0.02
    skills:
      - id: overdue-customers
        description: Drafts a reminder for each customer with overdue invoices
        patterns:
          - chase overdue invoices
          - chase the overdue invoices
          - chase all overdue invoices
          - send payment reminders
        query:
          tables: { invoices: invoices.csv }
          # Money is added up in whole cents. A row that could make a reminder wrong stops the run with fail().
          sql: |
            with overdue as (
              select coalesce(customer, fail(format('Fill in the customer of invoice %s.', invoice))) as customer,
                     coalesce(round(amount * 100), fail(format('Fill in the amount of invoice %s.', invoice))) as cents,
                     invoice, due
              from invoices
              where case
                when status in ('paid', 'closed', 'void', 'voided', 'draft', 'canceled', 'cancelled') then false
                when status not in ('open', 'unpaid', 'sent', 'due', 'overdue', 'past due')
                  then fail(format('Invoice %s has the status "%s". Change it to open or paid.', invoice, status))
                when due is null then fail(format('Fill in the due date of invoice %s.', invoice))
                else due < date('now', 'localtime')
              end
            )
            select customer,
                   group_concat(invoice, ', ' order by due) as invoices,
                   min(due) as oldest_due,
                   format('$%,.2f', sum(cents) / 100) as total
            from overdue
            group by customer collate nocase
            having sum(cents) > 0
            order by sum(cents) desc
    # One drafter task for each row of the result.
    then:
      - { to: drafter, each: rows }
    position: [330, 0]

  drafter:
    description: Writes a payment reminder.
    model: none
    fee: 0.01
    approve: true # you approve, edit or refuse each reminder
    skills:
      - id: reminder
        description: Writes a reminder from one customer's row
        reply: |-
          **Payment reminder for {{customer}}**

          Hello,

          Our records show **{{total}}** past due on your account ({{invoices}}). The earliest due date was {{oldest_due}}.

          Please arrange payment this week, or let us know if anything looks wrong. If you have already paid, thank you.

          Accounts receivable
    position: [660, 0]

  analyst:
    description: Answers questions about who owes what.
    model: none
    fee: 0.005
    skills:
      - id: customer-invoices
        description: Lists one customer's overdue invoices
        patterns:
          - overdue invoices for {customer}
          - what is overdue for {customer}
        query:
          tables: { invoices: invoices.csv }
          sql: |
            select customer, invoice, due,
                   cast(julianday('now', 'localtime') - julianday(due) as integer) as days_late,
                   iif(amount is null, 'missing', format('$%,.2f', amount)) as amount
            from invoices
            where instr(lower(customer), lower(:customer))
              and due < date('now', 'localtime')
              and case
                when status in ('paid', 'closed', 'void', 'voided', 'draft', 'canceled', 'cancelled') then false
                when status not in ('open', 'unpaid', 'sent', 'due', 'overdue', 'past due')
                  then fail(format('Invoice %s has the status "%s". Change it to open or paid.', invoice, status))
                else true
              end
            order by customer, due
      - id: aged-debt
        description: Shows what each customer owes, by days overdue
        patterns: [aged debt, aging report, who owes us money]
        query:
          tables: { invoices: invoices.csv }
          sql: |
            with unpaid as (
              select customer,
                     coalesce(round(amount * 100), fail(format('Fill in the amount of invoice %s.', invoice))) as cents,
                     cast(julianday('now', 'localtime') - julianday(due) as integer) as late
              from invoices
              where case
                when status in ('paid', 'closed', 'void', 'voided', 'draft', 'canceled', 'cancelled') then false
                when status not in ('open', 'unpaid', 'sent', 'due', 'overdue', 'past due')
                  then fail(format('Invoice %s has the status "%s". Change it to open or paid.', invoice, status))
                else true
              end
            )
            select customer,
                   format('$%,.2f', total(cents) filter (where coalesce(late, 0) < 1) / 100) as "not yet due",
                   format('$%,.2f', total(cents) filter (where late between 1 and 30) / 100) as "1-30 days",
                   format('$%,.2f', total(cents) filter (where late between 31 and 90) / 100) as "31-90 days",
                   format('$%,.2f', total(cents) filter (where late > 90) / 100) as "over 90 days",
                   format('$%,.2f', total(cents) / 100) as total
            from unpaid
            group by customer
            order by total(cents) desc
    position: [330, 200]
