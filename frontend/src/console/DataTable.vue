<script setup lang="ts" generic="Row">
/** Each key of `columns` names a slot. On mobile, a row is rendered as a card with the first column as its title. */
defineProps<{ rows: Row[]; columns: Record<string, string>; rowKey: keyof Row }>()
defineSlots<Record<string, (props: { row: Row }) => unknown>>()
</script>

<template>
  <div class="card table-container">
    <table class="small">
      <thead>
        <tr>
          <th v-for="(label, name) in columns" :key="name" scope="col" :class="name">{{ label }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows" :key="String(row[rowKey])">
          <td v-for="(label, name) in columns" :key="name" :class="name" :data-label="label">
            <div><slot :name="name" :row="row" /></div>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.table-container {
  padding: 0;
  overflow-x: auto;
}
table {
  width: 100%;
  border-collapse: collapse;
  font-variant-numeric: tabular-nums;
}
.actions > div {
  display: flex;
  flex-wrap: wrap;
  justify-content: end;
  gap: 6px;
}
tr + tr {
  border-top: 1px solid var(--color-border);
}

@media (max-width: 759px) {
  thead {
    display: none;
  }
  tr {
    display: grid;
    gap: 8px;
    padding: 14px 16px;
  }
  td {
    padding: 0;
  }
  td + td:not(.actions) {
    display: flex;
    justify-content: space-between;
    gap: 16px;
    text-align: end;
  }
  td + td:not(.actions)::before {
    content: attr(data-label);
    flex: none;
    color: var(--color-text-muted);
  }
}

@media (min-width: 760px) {
  th {
    border-bottom: 1px solid var(--color-border);
    color: var(--color-text-muted);
    font-weight: 500;
    text-align: start;
    white-space: nowrap;
  }
  th,
  td {
    padding: 12px 16px;
  }
  td + td {
    white-space: nowrap;
  }
  td:first-child {
    min-width: 220px;
  }
  .actions > div {
    flex-wrap: nowrap;
  }
  th.actions {
    text-align: end;
  }
}
</style>
