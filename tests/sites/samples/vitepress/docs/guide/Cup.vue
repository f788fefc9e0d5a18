<template><b>☕</b></template>
