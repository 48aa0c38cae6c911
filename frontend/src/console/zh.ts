import type en from './en'

export default {
  nav: { sales: '秒杀', goods: '商品', orders: '订单', users: '用户' },
  staffOnly: '控制台仅对商家和管理员开放', staffOnlyHint: '当前是买家账户。', switchAccount: '切换账户',
  search: '搜索', noMatch: '没有符合条件的结果', noMatchHint: '换个筛选条件试试。', actions: '操作', withdrawn: '已下架', withdraw: '下架',
  goods: {
    new: '新建商品', edit: '编辑商品', empty: '还没有商品', emptyHint: '先添加商品，再创建秒杀。',
    name: '名称', title: '副标题', description: '商品介绍', plainText: '纯文本。', image: '图片地址',
    currency: '币种', currencyHint: 'ISO 4217 代码，如 CNY、USD，保存后不可修改。', badCurrency: '请输入三个字母的代码，如 CNY、USD。',
    skus: 'SKU', code: 'SKU 编码', label: '规格名称', price: '原价（{currency}）', addSku: '添加 SKU', removeSku: '删除第 {n} 个 SKU',
    withdrawTitle: '下架“{name}”？', withdrawHint: '商品及其秒杀将永久隐藏，已有订单不受影响。',
  },
  sale: {
    new: '新建秒杀', edit: '编辑秒杀', create: '创建秒杀', empty: '还没有秒杀', emptyHint: '选好商品和时间，即可开抢。',
    pending: '待审核', pendingHint: '管理员审核通过后，买家才能看到本场秒杀。', needsApproval: '管理员审核通过后，买家才能看到。',
    goods: '商品', pickGoods: '请选择参加秒杀的商品。', price: '秒杀价', priceIn: '秒杀价（{currency}）', listed: '原价 {price}', noItems: '请至少选择一个 SKU。',
    schedule: '时间', zone: '时间按你所在的时区显示：{zone}。', startHint: '早于当前时间则立即开始。',
    endHint: '留空表示售完即止。', noSuchTime: '你所在的时区不存在这个时间。', endBeforeStart: '结束时间必须晚于开始时间。',
    fixed: '秒杀已开始，开始时间和价格不可修改。',
    rules: '规则', payMinutes: '付款时限（分钟）', captcha: '要求买家输入验证码', instructions: '付款说明',
    instructionsHint: '未配置收银台地址时，显示在待付款订单上。',
    admission: '入场方式', open: '先到先得', queue: '等候室', turnSeconds: '每轮时限（秒）',
    approve: '审核通过', pause: '暂停', resume: '恢复', close: '结束秒杀', closeTitle: '立即结束本场秒杀？', closeHint: '结束后无法重新开始，已有订单不受影响。',
    withdrawTitle: '下架本场秒杀？', withdrawHint: '秒杀将结束并永久隐藏，已有订单不受影响。',
    restock: '调整库存', restockTitle: '{sku} 的库存', total: '新的总库存', totalHint: '总库存包含已占用和已售出的 {n} 件。', orders: '本场订单', view: '在商城中查看',
  },
  live: {
    total: '总库存', available: '可售', held: '占用（待付款）', sold: '已售', queued: '排队中', rate: '每秒订单', backlog: '积压',
    stockChart: '库存走势', flowChart: '订单与积压', since: '图表自打开本页时开始记录。',
    audit: '对账', auditOk: '账目一致：订单、库存与闸门相符。', auditBad: '账目不一致。', recount: '重新对账',
    joined: '已加入', waiting: '等候中', admitted: '已轮到', bought: '已购买', missed: '已过号',
  },
  order: {
    export: '导出 CSV', anyStatus: '全部状态', buyer: '买家编号', sale: '秒杀', amount: '金额', owedOnly: '只看需退款的订单', oneSale: '仅显示一场秒杀的订单。', allSales: '查看全部',
    emptyHint: '买家抢到后，订单会显示在这里。', record: '登记收款', recordHint: '请在款项到账后登记。',
    reference: '付款流水号', amountIn: '金额（{currency}）', wrongAmount: '金额必须与订单一致：{amount}。',
    ship: '发货', complete: '完成订单', refund: '退款', refundHint: 'Seckill 不经手资金，请在退款完成后登记。',
    restock: '将商品重新上架', payments: '收款记录', applied: '已入账', owed: '待退还', refunded: '已退还', payBy: '付款截止',
  },
  user: {
    new: '新建用户', role: '角色', created: '注册时间', banned: '已封禁', ban: '封禁', unban: '解除封禁', banHint: '该用户将被退出登录，解除前无法购买。',
    changeRole: '修改角色', roleHint: '该用户需要重新登录。', resetPassword: '重置密码', search: '手机号或昵称',
  },
} satisfies typeof en
