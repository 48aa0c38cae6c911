import { VueQueryPlugin } from '@tanstack/vue-query'
import { createApp } from 'vue'
import './style/base.css'
import './style/controls.css'
import { queryClient } from './api/queries'
import App from './App.vue'
import { i18n } from './i18n'
import { router } from './router'

createApp(App).use(i18n).use(router).use(VueQueryPlugin, { queryClient }).mount('#app')
