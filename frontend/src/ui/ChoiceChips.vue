<script setup lang="ts">
import { useId } from 'vue'

defineProps<{ label: string; options: { value: string; label: string; note?: string }[]; showLabel?: boolean }>()
const model = defineModel<string>()
const name = useId()
</script>

<template>
  <fieldset>
    <legend :class="showLabel ? 'label' : 'visually-hidden'">{{ label }}</legend>
    <div class="row">
      <label v-for="option in options" :key="option.value">
        <input v-model="model" type="radio" :name="name" :value="option.value" />
        {{ option.label }} <span v-if="option.note" class="muted">· {{ option.note }}</span>
      </label>
    </div>
  </fieldset>
</template>

<style scoped>
.label {
  margin-bottom: 8px;
}
label {
  position: relative;
  padding: 8px 14px;
  border: 1px solid var(--color-border);
  border-radius: 12px;
  background: var(--color-surface);
  font-size: 0.9rem;
  font-weight: 500;
}
label:has(:checked) {
  border-color: var(--color-text);
  box-shadow: 0 0 0 1px var(--color-text);
}
label:has(:focus-visible) {
  outline: 2px solid var(--color-info);
  outline-offset: 2px;
}
input {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  margin: 0;
  opacity: 0;
  cursor: pointer;
}
</style>
