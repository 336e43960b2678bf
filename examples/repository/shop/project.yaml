parameters: {stage: dev}
name: shop-${stage}
description: Prices the orders of the ${stage} shop.
